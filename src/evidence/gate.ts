import type { Emit } from "../events.ts";
import type { TestCheckName } from "../model/evidence.ts";
import type { Draft, Repository } from "../model/ports/repository.ts";
import type { GateRun, Workspace } from "../model/ports/workspace.ts";
import type { Commit, Task } from "../model/task.ts";
import { flakyCaveat, withSecondTry } from "./flaky.ts";

/** What the gate needs from a step. `task` may also stand for the target alone. */
export interface GateContext {
  ports: { repository: Repository; workspace: Workspace; emit: Emit };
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
  const run = await runWithSecondTry(context, commit, targets.includes(commit));
  if (!run.passed || !run.rewritten) return run;

  const dirtied = await repository.differingPaths(tree, run.rewritten);
  let rewritten = dirtied;
  for (const target of targets) {
    const isTarget = tree === (await repository.read(target)).tree;
    const dirtiedAnyway = new Set(isTarget ? dirtied : await pathsDirtiedOn(context, target));
    rewritten = rewritten.filter((path) => !dirtiedAnyway.has(path));
  }
  if (rewritten.length > 0) return { ...run, rewritten: await repository.takeFiles(tree, run.rewritten, rewritten) };
  await workspace.markPassed(tree, dirtied);
  return { ...run, rewritten: undefined };
}

/** The tracked files that the gate rewrites on the target. A target that Ralph's own merge made needs no run for this. */
async function pathsDirtiedOn(context: GateContext, target: Commit): Promise<string[]> {
  const { repository, workspace } = context.ports;
  const { tree } = await repository.read(target);
  const known = await workspace.dirtiedByGate(tree);
  if (known) return known;
  const run = await runWithSecondTry(context, target, true);
  const dirtied = await repository.differingPaths(tree, run.rewritten ?? tree);
  if (run.passed) await workspace.markPassed(tree, dirtied);
  return dirtied;
}

async function runWithSecondTry(context: GateContext, commit: Commit, isTarget: boolean): Promise<GateRun> {
  const { repository, emit } = context.ports;
  const { tree } = await repository.read(commit);
  const run = await withSecondTry((mayRetry) => runWithEvents(context, { tree, parents: [commit] }, { mayRetry }));
  if (run.flaky && isTarget) emit({ type: "caveats", caveats: [flakyCaveat("The gate", commit, run.flaky)] });
  return run;
}

/** Runs the gate once, between the events `gate-started` and `gate-ended`. `check` names the check on tests that it runs for. */
export async function runWithEvents(
  context: GateContext,
  draft: Draft,
  { check, mayRetry }: { check?: TestCheckName; mayRetry: boolean },
): Promise<GateRun> {
  const { ports, task, lock } = context;
  const about = { task: task.key, tree: draft.tree, check };
  lock.signal.throwIfAborted();
  ports.workspace.setTarget(task.target.head);
  ports.emit({ type: "gate-started", ...about });
  const run = await runOnce(ports.workspace, draft, lock.signal);
  const result = run.passed ? { output: "" } : { output: run.output, willRetry: mayRetry };
  ports.emit({ type: "gate-ended", ...about, passed: run.passed, ...result });
  return run;
}

/** Runs the gate for a command that has no task and no events. */
export const runGate = (workspace: Workspace, draft: Draft, signal: AbortSignal): Promise<GateRun> =>
  withSecondTry(() => runOnce(workspace, draft, signal));

/** Runs `setup`, `build` and `test` in a worktree, and remembers a pass that rewrote nothing. */
async function runOnce(workspace: Workspace, draft: Draft, signal: AbortSignal): Promise<GateRun> {
  const run = await workspace.use(draft.tree, async (worktree): Promise<GateRun> => {
    await worktree.checkout(draft);
    const setup = await worktree.prepare(signal);
    return setup.passed ? worktree.gate(signal) : { ...setup, setupFailed: true };
  });
  if (run.passed && !run.rewritten) await workspace.markPassed(draft.tree, []);
  return run;
}
