import type { Commit, Tree } from "../../model/task.ts";
import type { StepContext } from "./context.ts";
import { describeRewrite, MAX_REWRITES } from "./finalize-commit.ts";
import { recordBasis, saveDraft } from "./starting-point.ts";

/**
 * The gate rewrote the merge of an open change's `head` with the target. This makes the rewritten tree the task's
 * finished work, so that it is gated, pushed and reviewed like any other.
 */
export async function adoptRewrite(context: StepContext<"repository">, head: Commit, rewritten: Tree): Promise<void> {
  const { ports, task, progress } = context;
  const { repository } = ports;
  const { tree: merged } = await repository.merge(task.target.head, head);
  const output = await describeRewrite(repository, merged, rewritten);
  const rewrites = (progress.rewrites ?? 0) + 1;
  // Each rewrite costs a review. As a finding, it counts towards the limit on fix rounds.
  if (rewrites > MAX_REWRITES) return context.update({ failedGate: { head, output } });

  const parents = (await repository.contains(head, task.target.head)) ? [head] : [head, task.target.head];
  const saved = await saveDraft(repository, { tree: rewritten, parents }, task.name);
  const summary = `Subject: Apply what the gate rewrote on top of ${task.target.name}\n\n${output}`;
  await context.shelveWork("the change was approved without it");
  await recordBasis(context);
  await context.update({
    work: { ...saved, mode: "merge", onto: head, finished: true, summary, answers: [], conflicts: [] },
    rewrites,
  });
}
