/** What git says of reverting a merge, and which merges must be reverted with it. */
import type { Conflict, Repository } from "../../model/ports/repository.ts";
import type { Source } from "../../model/ports/source.ts";
import { isRevert, latestMerges, type Reversal, type TaskMerge } from "../../model/target.ts";
import { type Commit, openChange, publishedHead, type Task, type Tree } from "../../model/task.ts";
import type { ReversalFacts } from "../route/situation.ts";
import type { RevertOrder } from "../route/target/health.ts";

/** The files of `target` with the merge undone, or for a restore, made again. */
export async function applyReversal(
  repository: Repository,
  { kind, commit, before }: Reversal,
  target: Commit,
): Promise<{ tree: Tree; conflicts: Conflict[] }> {
  const [from, to] = kind === "revert" ? [commit, before] : [before, commit];
  // With `from` as the only parent of both sides, git takes it as the base of the merge.
  const side = async (files: Commit): Promise<Commit> =>
    repository.commit({ tree: (await repository.read(files)).tree, parents: [from] }, `One side of a ${kind}`);
  return repository.merge(await side(target), await side(to));
}

export async function readReversalFacts(
  repository: Repository,
  task: Task,
  reversal: Reversal,
): Promise<ReversalFacts> {
  const [target, head] = [task.target.head, openChange(task)?.head ?? publishedHead(task)];
  // A force-push may have removed the merge, and then there is nothing to apply the reversal to.
  if (!(await repository.contains(target, reversal.commit))) return { conflicts: true, exact: false };
  const { tree, conflicts } = await applyReversal(repository, reversal, target);
  const exact = head !== undefined && (await repository.merge(target, head)).tree === tree;
  return { conflicts: conflicts.length > 0, exact };
}

export type RevertPlan = { orders: RevertOrder[] } | { obstacle: string };

/**
 * The reverts that take `culprit` back, in the order in which they must land: first those of the tasks that depend on
 * it and have been merged since. `merges` is newest first.
 */
export async function planRevert(
  { source: { backlog }, repository }: { source: Source; repository: Repository },
  culprit: TaskMerge,
  { checks, merges, head }: { checks: string[]; merges: readonly TaskMerge[]; head: Commit },
): Promise<RevertPlan> {
  const named = await backlog.read(culprit.key);
  if (!named) return { obstacle: `${culprit.name} is outside this run's scope.` };
  const newer = merges.findIndex(({ commit }) => commit === culprit.commit);
  const latest = latestMerges(merges.slice(0, newer)).filter((merge) => !isRevert(merge));
  const reverted = [{ ...culprit, name: named.name }];
  for (const merge of latest.reverse()) {
    const { name = merge.name, dependencies = [] } = (await backlog.read(merge.key)) ?? {};
    if (dependencies.some(({ key }) => reverted.some((other) => other.key === key)))
      reverted.unshift({ ...merge, name });
  }

  const cause = { name: named.name, commit: culprit.commit, checks };
  const orders: RevertOrder[] = [];
  let tip = head;
  for (const { key, name, number, commit, before } of reverted) {
    const reversal: Reversal = { kind: "revert", number, commit, before, cause };
    const { tree, conflicts } = await applyReversal(repository, reversal, tip);
    const paths = conflicts.map(({ path }) => path).join(", ");
    if (paths) return { obstacle: `Reverting ${name} conflicts with later commits, in ${paths}.` };
    tip = await repository.commit({ tree, parents: [tip] }, `Trial revert of ${name}`);
    orders.push({ key, name, reversal });
  }
  return { orders };
}
