import { reasonForReversal } from "../../model/target.ts";
import type { Change } from "../../model/task.ts";
import type { StepContext } from "./context.ts";
import { announceCaveats } from "./evidence.ts";

/** Closes a merged task and tidies up. The branch goes last: while it is there, a later run finds the task again. */
export async function finish(
  context: StepContext<"backlog" | "forge" | "breaker" | "mergeQueue">,
  change: Change,
): Promise<void> {
  const { ports, task, lock } = context;
  const { store, breaker, mergeQueue, emit } = ports;
  if (!task.closed) await context.write(() => ports.backlog.close(task));
  await context.shelveWork("the task was merged without it");
  // The review may have been in an earlier run, whose summary nobody reads beside this merge.
  announceCaveats(context, change.notes);
  await store.remove(task.key);
  if (task.branch.head === change.head) {
    // While more merges follow, the deletion waits to share a push with theirs.
    const hurry = mergeQueue.isEmpty ? undefined : lock.signal;
    await context.write(() => ports.forge.deleteBranch(task, () => lock.lease.releaseSoon(), hurry));
  }
  breaker.reset();
  const landed = { task: task.key, commit: change.landed ?? change.head, target: change.base };
  const { reversal } = change.basis ?? {};
  if (reversal) emit({ type: "restored", ...landed, why: reasonForReversal(reversal, change.base), url: change.url });
  emit({ type: "landed", ...landed });
}
