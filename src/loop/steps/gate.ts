import type { Outcome } from "../ports.ts";
import type { Commit } from "../task.ts";
import type { Turn } from "../turn.ts";

/** Runs the gate on a commit's tree, unless that tree has passed before. */
export async function gate({ engine, task, grip }: Turn, commit: Commit): Promise<Outcome> {
  const { repository, workspace, emit } = engine;
  const { tree } = await repository.read(commit);
  if (await workspace.hasPassed(tree)) return { passed: true };
  grip.signal.throwIfAborted();
  emit({ type: "gate-started", task: task.key, tree });
  const outcome = await workspace.use(tree, async (worktree) => {
    await worktree.checkout({ tree, parents: [commit] });
    const setup = await worktree.prepare(grip.signal);
    return setup.passed ? worktree.gate(grip.signal) : setup;
  });
  if (outcome.passed) await workspace.markPassed(tree);
  emit({
    type: "gate-ended",
    task: task.key,
    tree,
    passed: outcome.passed,
    output: outcome.passed ? "" : outcome.output,
  });
  return outcome;
}
