import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Checkout } from "./checkout.ts";
import { MANIFESTS, NODE_LOCKS, type Toolchain, toolchainsOf } from "./toolchains.ts";

export async function detectToolchains(checkout: Checkout): Promise<Toolchain[]> {
  const names = (await readdir(checkout.root)).sort();
  const read = async (name: string): Promise<[string, string]> => [
    name,
    new TextDecoder().decode(await readFile(join(checkout.root, name))),
  ];
  const [texts, ignored] = await Promise.all([
    Promise.all(MANIFESTS.filter((name) => names.includes(name)).map(read)),
    // A worktree will not have a lock file that git ignores.
    checkout.ignored([...Object.keys(NODE_LOCKS), "uv.lock"].filter((name) => names.includes(name))),
  ]);
  return toolchainsOf({ names: names.filter((name) => !ignored.includes(name)), texts: Object.fromEntries(texts) });
}
