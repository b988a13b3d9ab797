import { createHash } from "node:crypto";
import * as z from "zod";
import type { Snapshot } from "../model/ports/workspace.ts";
import { statWithoutLinks, isWithin, readRegularFile } from "./safe-paths.ts";
import { type Excess, installedPackages, tooLargeFiles, tooManyFiles } from "./size-limits.ts";
import type { WorkingFiles } from "./working-files.ts";
import type { WorkspaceContext } from "./context.ts";

/** What is needed to tell the agent's work from other files, even after a crash. */
export const Baseline = z.object({
  /** The tree that the index holds. */
  tree: z.string(),
  /** Files and folders that never change in a snapshot. */
  fixed: z.array(z.string()),
  /** Files that `setup` made and git does not ignore, with their digests. They count as work only once edited. */
  generated: z.array(z.tuple([z.string(), z.string()])),
});
export type Baseline = z.infer<typeof Baseline>;

export const digestOf = (root: string, path: string): string =>
  createHash("sha256")
    .update(readRegularFile(root, path) ?? "")
    .digest("hex");

/** Records the agent's work in the index, apart from files over the size limits, which are never read. */
export async function takeSnapshot(
  context: WorkspaceContext,
  files: WorkingFiles,
  baseline: Baseline,
): Promise<Snapshot> {
  const fixed = new Set(baseline.fixed);
  const generated = new Map(baseline.generated);
  const isWork = (path: string): boolean =>
    !isWithin(path, fixed) && !(generated.has(path) && generated.get(path) === digestOf(files.root, path));

  // `git reset`, `git stash` and `git merge --abort` all write this file, and each checkout removes it.
  const wasReset = statWithoutLinks(files.root, ".git/ORIG_HEAD") !== undefined;
  const status = await files.status();
  const [changed, untracked] = [status.changed.filter(isWork), status.untracked.filter(isWork)];
  if (changed.length + untracked.length === 0) return { tree: baseline.tree, leftOut: [], wasReset };
  // Git would record a nested repository, as `cargo new` makes, as a submodule whose commit nobody has.
  const repositories = untracked.filter((path) => path.endsWith("/"));
  if (repositories.length > 0) {
    await files.remove(repositories.map((folder) => `${folder}.git`));
    return takeSnapshot(context, files, baseline);
  }

  const { submodules, packageFolders } = await context.summarize(baseline.tree);
  const changedSizes = sizesOf(files.root, changed);
  const gone = changed.filter((path) => !changedSizes.has(path) && !submodules.has(path));
  const packages = installedPackages(untracked, packageFolders);
  const tooMany = tooManyFiles(without(untracked, packages), gone.length);
  const sizes = new Map([...changedSizes, ...sizesOf(files.root, without(untracked, [...packages, ...tooMany]))]);
  const tooLarge = await tooLargeOutsideLfs(files, sizes);

  const tree = await files.stage({ present: without([...sizes.keys()], tooLarge), gone });
  // Git does not list a repository that has taken a file's place until the file has left the index.
  const replaced = gone.some((path) => statWithoutLinks(files.root, `${path}/.git`));
  if (replaced) return takeSnapshot(context, files, { ...baseline, tree });
  return { tree, leftOut: [...packages, ...tooMany, ...tooLarge].map(({ reason }) => reason), wasReset };
}

/** The sizes of those paths that are files or links. */
function sizesOf(root: string, paths: readonly string[]): Map<string, number> {
  const sizes = new Map<string, number>();
  for (const path of paths) {
    const stats = statWithoutLinks(root, path);
    if (stats?.isFile() || stats?.isSymbolicLink()) sizes.set(path, stats.size);
  }
  return sizes;
}

function without(paths: readonly string[], excess: readonly Excess[]): string[] {
  const leftOut = new Set(excess.flatMap(({ paths }) => paths));
  return paths.filter((path) => !leftOut.has(path));
}

async function tooLargeOutsideLfs(files: WorkingFiles, sizes: ReadonlyMap<string, number>): Promise<Excess[]> {
  if (tooLargeFiles(sizes).length === 0) return [];
  const inLfs = new Set(await files.storedInLfs([...sizes.keys()]));
  return tooLargeFiles(new Map([...sizes].filter(([path]) => !inLfs.has(path))));
}
