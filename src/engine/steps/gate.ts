import type { Draft, Outcome, Workspace } from "../../model/ports.ts";
import type { Commit } from "../../model/task.ts";
import type { Turn } from "./context.ts";

/** Runs the gate on a commit's tree, unless that tree has passed before. */
export async function gate({ engine, task, grip }: Turn, commit: Commit): Promise<Outcome> {
  const { repository, workspace, emit } = engine;
  const { tree } = await repository.read(commit);
  if (await workspace.hasPassed(tree)) return { passed: true };
  grip.signal.throwIfAborted();
  emit({ type: "gate-started", task: task.key, tree });
  const outcome = await runGate(workspace, { tree, parents: [commit] }, grip.signal);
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
