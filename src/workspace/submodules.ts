import { createHash } from "node:crypto";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Git } from "../git/git.ts";
import type { Commit } from "../model/task.ts";
import { within } from "../sandbox/paths.ts";
import { inspect, makeWay, toText } from "./disk.ts";
import { writeDotGit } from "./dot-git.ts";
import { Files } from "./files.ts";
import { isCache } from "./untracked-files.ts";
import { outline } from "./tree-summary.ts";
import type { Site } from "./context.ts";

const indexBeside = ({ index }: Files, name: string): string =>
  `${index}-${createHash("sha256").update(name).digest("hex").slice(0, 12)}`;

/**
 * Fills each submodule from the user's checkout of it, where that has the commit. Any other is left for `setup` to
 * clone.
 */
export async function fillSubmodules(
  site: Site,
  parent: Files,
  source: string,
  submodules: ReadonlyMap<string, Commit>,
): Promise<void> {
  for (const [path, commit] of submodules) {
    const theirs = join(source, toText(path));
    if (!existsSync(join(theirs, ".git"))) continue;
    const found = await site.git.attempt(["rev-parse", "--absolute-git-dir", "--verify", `${commit}^{commit}`], {
      cwd: theirs,
    });
    if (found.exitCode !== 0) continue;
    const [gitDir = ""] = found.stdout.split("\n");

    if (!inspect(parent.root, path)?.isDirectory()) mkdirSync(makeWay(parent.root, path));
    const index = indexBeside(parent, path);
    const files = new Files(site, { root: join(parent.root, toText(path)), gitDir, index });
    await files.reset(commit);
    await files.remove((await files.survey()).untracked);
    // The sandbox shows no repository that lies among the user's files, and a `.git` without objects would break git.
    if (within(site.project.gitDir, gitDir))
      await writeDotGit(files, { ...site.settings, tags: "" }, { parents: [commit], index });

    const inner = await outline(new Git({ root: theirs, env: site.project.env }), commit, { ...site, setup: "" });
    await fillSubmodules(site, files, theirs, inner.submodules);
  }
}

/**
 * Notes a submodule's files as they are now, however they got there. The result lists those that have changed since,
 * from the top of the parent.
 */
export async function watchSubmodule(site: Site, parent: Files, path: string): Promise<() => Promise<string[]>> {
  const isThere = (): boolean => inspect(parent.root, path)?.isDirectory() === true;
  if (!isThere()) return async () => [];
  const root = join(parent.root, toText(path));
  const files = new Files(site, { root, gitDir: parent.gitDir, index: indexBeside(parent, `${path}/`) });
  const nested = await files.memorize();
  const watches = await Promise.all(nested.map((folder) => watchSubmodule(site, files, folder.slice(0, -1))));

  return async () => {
    if (!isThere()) return [path];
    const { changed, untracked } = await files.survey();
    const deeper = await Promise.all(watches.map((edits) => edits()));
    const edited = [...changed, ...untracked.filter((name) => !nested.includes(name)), ...deeper.flat()];
    return edited.filter((name) => !isCache(name)).map((name) => `${path}/${name}`);
  };
}
