import { createHash } from "node:crypto";
import { z } from "zod";
import type { Tree } from "../model/task.ts";
import { inspect, isWithin, readPlain } from "./disk.ts";
import type { Files } from "./files.ts";
import type { Site } from "./context.ts";

/** All that it takes to tell the agent's work from the rest, even after a crash. */
export const Baseline = z.object({
  /** What the index holds. */
  tree: z.string(),
  /** Files and folders that never change in a snapshot. */
  fixed: z.array(z.string()),
  /** Files that `setup` made and git does not ignore, by digest. One that the agent edits is the agent's. */
  generated: z.array(z.tuple([z.string(), z.string()])),
});
export type Baseline = z.infer<typeof Baseline>;

export const digestOf = (root: string, path: string): string =>
  createHash("sha256")
    .update(readPlain(root, path) ?? "")
    .digest("hex");

/** Records the agent's work in the index, and returns the tree. */
export async function takeSnapshot(site: Site, files: Files, baseline: Baseline): Promise<Tree> {
  const fixed = new Set(baseline.fixed);
  const generated = new Map(baseline.generated);
  const isWork = (path: string): boolean =>
    !isWithin(path, fixed) && !(generated.has(path) && generated.get(path) === digestOf(files.root, path));

  const { changed, untracked } = await files.survey();
  // A repository that the agent made, as `cargo new` does, would be a link to a commit that nobody has.
  const repositories = untracked.filter((path) => path.endsWith("/") && isWork(path));
  if (repositories.length > 0) {
    await files.remove(repositories.map((folder) => `${folder}.git`));
    return takeSnapshot(site, files, baseline);
  }

  const paths = [...changed, ...untracked].filter(isWork);
  if (paths.length === 0) return baseline.tree;
  const isFile = (path: string): boolean => {
    const found = inspect(files.root, path);
    return found !== undefined && (found.isFile() || found.isSymbolicLink());
  };
  const missing = paths.filter((path) => !isFile(path));
  const submodules = missing.length > 0 ? (await site.outline(baseline.tree)).submodules : undefined;
  const gone = missing.filter((path) => !submodules?.has(path));
  const tree = await files.record({ present: paths.filter(isFile), gone });
  // Git does not list a repository that has taken a file's place until the file has left the index.
  const replaced = gone.some((path) => inspect(files.root, `${path}/.git`));
  return replaced ? takeSnapshot(site, files, { ...baseline, tree }) : tree;
}
