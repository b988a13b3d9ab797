import type { Ports, WorktreePorts } from "../engine/steps/context.ts";
import type { Draft, GateRun, Workspace } from "../model/ports.ts";
import type { Commit, Task } from "../model/task.ts";

/** A step on a task, or on the bare target. */
interface GateContext {
  ports: Ports<WorktreePorts>;
  task: Pick<Task, "key" | "target">;
  lock: { signal: AbortSignal };
}

/**
 * Runs the gate on a commit's tree, unless that tree has passed before. If the gate rewrites tracked files, the pass
 * does not hold for the commit, and `rewritten` must be gated in its place. Files that the gate also rewrites on
 * one of the `targets` itself, such as one with a build date, do not count.
 */
export async function gate(
  context: GateContext,
  commit: Commit,
  targets = [context.task.target.head],
): Promise<GateRun> {
  const { repository, workspace } = context.ports;
  const { tree } = await repository.read(commit);
  if (await workspace.hasPassed(tree)) return { passed: true };
  workspace.setTarget(context.task.target.head);
  const run = await runAndReport(context, commit);
  if (!run.passed || !run.rewritten) return run;

  const dirtied = await repository.differingPaths(tree, run.rewritten);
  let rewritten = dirtied;
  for (const target of targets) {
    const isTarget = tree === (await repository.read(target)).tree;
    const dirtiedAnyway = new Set(isTarget ? dirtied : await dirtiedOn(context, target));
    rewritten = rewritten.filter((path) => !dirtiedAnyway.has(path));
  }
  if (rewritten.length > 0)
    return { passed: true, rewritten: await repository.takeFiles(tree, run.rewritten, rewritten) };
  await workspace.markPassed(tree, dirtied);
  return { passed: true };
}

/** The tracked files that the gate rewrites on the target. A target that Ralph's own merge made needs no run for this. */
async function dirtiedOn(context: GateContext, target: Commit): Promise<string[]> {
  const { repository, workspace } = context.ports;
  const { tree } = await repository.read(target);
  const known = await workspace.dirtiedByGate(tree);
  if (known) return known;
  const run = await runAndReport(context, target);
  const dirtied = await repository.differingPaths(tree, run.rewritten ?? tree);
  if (run.passed) await workspace.markPassed(tree, dirtied);
  return dirtied;
}

async function runAndReport({ ports, task, lock }: GateContext, commit: Commit): Promise<GateRun> {
  const { repository, workspace, emit } = ports;
  const { tree } = await repository.read(commit);
  lock.signal.throwIfAborted();
  emit({ type: "gate-started", task: task.key, tree });
  const run = await runGate(workspace, { tree, parents: [commit] }, lock.signal);
  emit({ type: "gate-ended", task: task.key, tree, passed: run.passed, output: run.passed ? "" : run.output });
  return run;
}

/** Runs `setup`, `build` and `test` in a worktree, and remembers a pass that rewrote nothing. */
export async function runGate(workspace: Workspace, draft: Draft, signal: AbortSignal): Promise<GateRun> {
  const run = await workspace.use(draft.tree, async (worktree): Promise<GateRun> => {
    await worktree.checkout(draft);
    const setup = await worktree.prepare(signal);
    return setup.passed ? worktree.gate(signal) : setup;
  });
  if (run.passed && !run.rewritten) await workspace.markPassed(draft.tree, []);
  return run;
}
