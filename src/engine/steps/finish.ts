import type { Outcome } from "../../model/ports.ts";
import type { Change } from "../../model/task.ts";
import type { StepContext, WorktreePorts } from "./context.ts";
import { RedTarget } from "./target-health.ts";
import { gate } from "../../evidence/gate.ts";

/** Closes a merged task and tidies up. The branch goes last: while it is there, a later run finds the task again. */
export async function finish(
  context: StepContext<WorktreePorts | "backlog" | "forge" | "breaker">,
  change: Change,
): Promise<void> {
  const { ports, task } = context;
  const { store, breaker, emit } = ports;
  const outcome = await checkLanded(context, change);
  if (!task.closed) await context.write(() => ports.backlog.close(task));
  await context.shelveWork("the task was merged without it");
  await store.remove(task.key);
  if (task.branch.head === change.head) await context.write(() => ports.forge.deleteBranch(task));
  breaker.reset();
  emit({ type: "landed", task: task.key, commit: change.landed ?? change.head, target: change.base });
  if (!outcome.passed) {
    throw new RedTarget(
      `${change.base} moved just as ${task.name} was merged, and now fails the gate.`,
      outcome.output,
    );
  }
}

/** A forge may not let a merge be pinned to the target's commit, so the tree that landed may not be the one that was gated. */
async function checkLanded(context: StepContext<WorktreePorts | "forge">, { landed }: Change): Promise<Outcome> {
  if (context.progress.landing === undefined || landed === undefined) return { passed: true };
  await context.ports.forge.fetch([landed]);
  return gate(context, landed);
}
