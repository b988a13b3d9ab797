import type { Work } from "../../model/progress.ts";
import { type Commit, openChange, publishedHead } from "../../model/task.ts";
import { shelve, type StepContext } from "./context.ts";
import { recordBasis, saveDraft } from "./starting-point.ts";

/**
 * After a force-push to the target, makes what `tip` adds to `fork` the task's work on top of the target as it is now.
 * An ordinary merge would bring back the commits that were removed.
 */
export async function rebase(
  context: StepContext<"repository">,
  { tip, fork }: { tip: Commit; fork: Commit },
): Promise<void> {
  const { ports, task, progress } = context;
  const { repository } = ports;
  // With this commit for one side, git takes `fork` as the base of the merge.
  const { tree: targetTree } = await repository.read(task.target.head);
  const target = await repository.commit({ tree: targetTree, parents: [fork] }, `${task.target.name} as it is now`);
  const { tree, conflicts } = await repository.merge(tip, target);

  const mode = openChange(task) ? "merge" : "implement";
  const earlier = progress.work ?? { mode, finished: mode === "merge", summary: "", answers: [], conflicts: [] };
  const work: Work = {
    ...earlier,
    ...(await saveDraft(repository, { tree, parents: [task.target.head] }, task.name)),
    onto: progress.work ? progress.work.onto : publishedHead(task),
    pushing: undefined,
    finished: earlier.finished && conflicts.length === 0,
    conflicts: [...earlier.conflicts, ...conflicts.map(({ path }) => path)],
  };
  await shelve(ports, task, tip, `it holds commits that were removed from ${task.target.name}`);
  await context.update({ work });
  await recordBasis(context);
}
