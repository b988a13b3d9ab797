import { createHash } from "node:crypto";
import { z } from "zod";
import type { Tree } from "../model/task.ts";
import { statWithoutLinks, isWithin, readRegularFile } from "./safe-paths.ts";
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

/** Records the agent's work in the index, and returns the tree. */
export async function takeSnapshot(context: WorkspaceContext, files: WorkingFiles, baseline: Baseline): Promise<Tree> {
  const fixed = new Set(baseline.fixed);
  const generated = new Map(baseline.generated);
  const isWork = (path: string): boolean =>
    !isWithin(path, fixed) && !(generated.has(path) && generated.get(path) === digestOf(files.root, path));

  const { changed, untracked } = await files.status();
  // Git would record a nested repository, as `cargo new` makes, as a submodule whose commit nobody has.
  const repositories = untracked.filter((path) => path.endsWith("/") && isWork(path));
  if (repositories.length > 0) {
    await files.remove(repositories.map((folder) => `${folder}.git`));
    return takeSnapshot(context, files, baseline);
  }

  const paths = [...changed, ...untracked].filter(isWork);
  if (paths.length === 0) return baseline.tree;
  const isFile = (path: string): boolean => {
    const found = statWithoutLinks(files.root, path);
    return found !== undefined && (found.isFile() || found.isSymbolicLink());
  };
  const missing = paths.filter((path) => !isFile(path));
  const submodules = missing.length > 0 ? (await context.summarize(baseline.tree)).submodules : undefined;
  const gone = missing.filter((path) => !submodules?.has(path));
  const tree = await files.stage({ present: paths.filter(isFile), gone });
  // Git does not list a repository that has taken a file's place until the file has left the index.
  const replaced = gone.some((path) => statWithoutLinks(files.root, `${path}/.git`));
  return replaced ? takeSnapshot(context, files, { ...baseline, tree }) : tree;
}
