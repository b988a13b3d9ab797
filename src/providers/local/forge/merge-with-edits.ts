/** Lands Ralph's change to a task file while the user has an uncommitted edit in it, which git alone would refuse. */
import { resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Git } from "../../../git/git.ts";
import type { Pushed } from "../../../model/ports/source.ts";
import type { Commit } from "../../../model/task.ts";
import { checkedOutBranch, moveBranch, uncommitted } from "./branches.ts";

/** The commit that a branch is to move to. */
export interface BranchUpdate {
  tip: Commit;
  /** The task file that it changes. `reapply` makes the same change to the user's edited copy, unless they clash. */
  taskFile?: { path: string; reapply(): Promise<string | undefined> };
}

export async function moveKeepingEdits(
  { git, root }: { git: Git; root: string },
  branch: string,
  { tip, taskFile }: BranchUpdate,
  from: Commit | undefined,
): Promise<Pushed> {
  if (tip === from) return { kind: "done" };
  const firstTry = await moveBranch(git, branch, tip, from);
  if (firstTry.kind !== "refused" || !taskFile || (await checkedOutBranch(git)) !== branch) return firstTry;
  const [edit] = await uncommitted(git, [taskFile.path]);
  if (edit?.state !== " M" || (await taskFile.reapply()) === undefined) return firstTry;

  // A fast-forward does not touch a file whose index entry is the new one already.
  const stage = (commit: string): Promise<unknown> =>
    git.attempt(["--literal-pathspecs", "reset", "--quiet", commit, "--", taskFile.path]);
  await stage(tip);
  const moved = await moveBranch(git, branch, tip, from);
  if (moved.kind !== "done") {
    await stage("HEAD");
    return moved;
  }
  // The file is written last, so that no crash leaves the file saying "done" of work that has not landed.
  const text = await taskFile.reapply();
  if (text !== undefined) await writeFileAtomic(resolve(root, taskFile.path), text);
  return moved;
}
