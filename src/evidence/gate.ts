import type { Draft, Outcome, Workspace } from "../model/ports.ts";
import type { Commit } from "../model/task.ts";
import type { StepContext, WorktreePorts } from "../engine/steps/context.ts";

/** Runs the gate on a commit's tree, unless that tree has passed before. */
export async function gate({ ports, task, lock }: StepContext<WorktreePorts>, commit: Commit): Promise<Outcome> {
  const { repository, workspace, emit } = ports;
  const { tree } = await repository.read(commit);
  if (await workspace.hasPassed(tree)) return { passed: true };
  lock.signal.throwIfAborted();
  emit({ type: "gate-started", task: task.key, tree });
  const outcome = await runGate(workspace, { tree, parents: [commit] }, lock.signal);
  emit({
    type: "gate-ended",
    task: task.key,
    tree,
    passed: outcome.passed,
    output: outcome.passed ? "" : outcome.output,
  });
  return outcome;
}

/** Runs `setup`, `build` and `test` in a worktree, and remembers a pass. */
export async function runGate(workspace: Workspace, draft: Draft, signal: AbortSignal): Promise<Outcome> {
  const outcome = await workspace.use(draft.tree, async (worktree) => {
    await worktree.checkout(draft);
    const setup = await worktree.prepare(signal);
    return setup.passed ? worktree.gate(signal) : setup;
  });
  if (outcome.passed) await workspace.markPassed(draft.tree);
  return outcome;
}
