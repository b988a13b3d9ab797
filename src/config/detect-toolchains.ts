import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing } from "../files.ts";
import type { Checkout } from "./checkout.ts";
import { MANIFESTS, NODE_LOCKS, type Toolchain, toolchainsOf, type TopLevel } from "./toolchains.ts";

/** The names at the top of a checkout, with the text of those that are `wanted`. */
export async function readTopLevel(root: string, wanted: readonly string[]): Promise<TopLevel> {
  const names = (await readdir(root)).sort();
  const texts: TopLevel["texts"] = {};
  for (const name of wanted.filter((each) => names.includes(each))) {
    // A link may lead nowhere, as one into a submodule that is not checked out does.
    const bytes = await readFile(join(root, name)).catch(ifMissing);
    if (bytes) texts[name] = new TextDecoder().decode(bytes);
  }
  return { names, texts };
}

export async function detectToolchains(checkout: Checkout): Promise<Toolchain[]> {
  const { names, texts } = await readTopLevel(checkout.root, MANIFESTS);
  // A worktree will not have a lock file that git ignores.
  const ignored = await checkout.ignored(
    [...Object.keys(NODE_LOCKS), "uv.lock"].filter((name) => names.includes(name)),
  );
  return toolchainsOf({ names: names.filter((name) => !ignored.includes(name)), texts });
}
