import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Checkout } from "./checkout.ts";
import { MANIFESTS, NODE_LOCKS, type Toolchain, toolchainsOf, type TopLevel } from "./toolchains.ts";

/** The names at the top of a checkout, with the text of those that are `wanted`. */
export async function readTopLevel(root: string, wanted: readonly string[]): Promise<TopLevel> {
  const names = (await readdir(root)).sort();
  const read = async (name: string): Promise<[string, string]> => [
    name,
    new TextDecoder().decode(await readFile(join(root, name))),
  ];
  return {
    names,
    texts: Object.fromEntries(await Promise.all(wanted.filter((name) => names.includes(name)).map(read))),
  };
}

export async function detectToolchains(checkout: Checkout): Promise<Toolchain[]> {
  const { names, texts } = await readTopLevel(checkout.root, MANIFESTS);
  // A worktree will not have a lock file that git ignores.
  const ignored = await checkout.ignored(
    [...Object.keys(NODE_LOCKS), "uv.lock"].filter((name) => names.includes(name)),
  );
  return toolchainsOf({ names: names.filter((name) => !ignored.includes(name)), texts });
}
