import type { Outcome } from "../../model/ports.ts";
import type { Change } from "../../model/task.ts";
import type { Turn } from "./context.ts";
import { RedTarget } from "./target-health.ts";
import { gate } from "./gate.ts";

/** Closes a merged task and tidies up. The branch goes last: while it is there, a later run finds the task again. */
export async function finish(turn: Turn, change: Change): Promise<void> {
  const { engine, task } = turn;
  const { source, store, streak, emit } = engine;
  const outcome = await checkLanded(turn, change);
  if (!task.closed) await turn.write(() => source.backlog.close(task));
  await turn.shelveWork();
  await store.remove(task.key);
  if (task.branch.head === change.head) await turn.write(() => source.forge.deleteBranch(task));
  streak.end();
  emit({ type: "landed", task: task.key, commit: change.landed ?? change.head, target: change.base });
  if (!outcome.passed) {
    throw new RedTarget(
      `${change.base} moved just as ${task.name} was merged, and now fails the gate.`,
      outcome.output,
    );
  }
}

/** No merge on GitHub can be pinned to the target's commit, so the tree that landed may not be the one that was gated. */
async function checkLanded(turn: Turn, { landed }: Change): Promise<Outcome> {
  if (turn.progress.landing === undefined || landed === undefined) return { passed: true };
  await turn.engine.source.forge.fetch([landed]);
  return gate(turn, landed);
}
