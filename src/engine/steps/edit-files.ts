import { LeaseLost, UserError } from "../../errors.ts";
import type { Worktree } from "../../model/ports.ts";
import type { Work, WritingMode } from "../../model/progress.ts";
import { DIFF_LIMIT, LEARNINGS } from "../../model/prompt.ts";
import { tagFor } from "../crash-recovery.ts";
import { type Brief, publishedHead } from "../../model/task.ts";
import type { Turn } from "./context.ts";
import { callAgent, charged } from "./agent-call.ts";
import { judge, type Result } from "./call-result.ts";
import { seal } from "./finalize-commit.ts";
import { saveDraft, type StartingPoint, startingPoint } from "./starting-point.ts";

export interface Assignment {
  mode: WritingMode;
  brief: Brief;
  /** Start with the target merged in. */
  withTarget: boolean;
  findings?: string[];
  /** The ids of the notes among the findings. */
  answers?: string[];
}

/** Has the agent edit the files, and saves what it leaves however the call ends. */
export async function write(
  turn: Turn,
  { mode, brief, withTarget, findings, answers = [] }: Assignment,
): Promise<void> {
  const { engine, task } = turn;
  const { repository, workspace } = engine;
  // Work from before the change was opened, or from a change that has gone, was overtaken.
  if ((turn.progress.work?.mode === "implement") !== (mode === "implement")) await turn.shelveWork();

  const { work: saved, history, plan } = turn.progress;
  const [onto, target] = [publishedHead(task), task.target.head];
  const start = await startingPoint(repository, { work: saved, head: onto, target, withTarget });
  const conflicts = [...new Set([...(saved?.conflicts ?? []), ...start.conflicts.map(({ path }) => path)])];
  const unfinished = { mode, onto, finished: false, summary: saved?.summary ?? "", answers, conflicts };
  const diff = start.tip === target ? undefined : await repository.diff(target, start.tip, DIFF_LIMIT);
  const facts = { brief, history, plan, diff, findings, conflicts: await repository.unresolved(start.tree, conflicts) };

  await workspace.use(start.tree, async (worktree) => {
    const earlier = conflicts.filter((path) => !start.conflicts.some((conflict) => conflict.path === path));
    await setUp(turn, worktree, {
      ...start,
      conflicts: [...start.conflicts, ...earlier.map((path) => ({ path, stages: [] }))],
    });
    const submoduleEdits = await worktree.watchSubmodules();
    await worktree.tag(tagFor({ ...task, start, basis: saved?.commit, work: unfinished }));
    const call = charged(turn, mode, () => callAgent(turn, { mode, facts, readOnly: false, cwd: worktree.path }));
    const [ending] = await Promise.allSettled([call]);

    const tree = await worktree.snapshot();
    const changed = tree !== start.tree;
    const dropped = await submoduleEdits();
    const work: Work = { ...unfinished, ...(await saveDraft(repository, { tree, parents: start.parents }, task.name)) };
    try {
      if (ending.status === "fulfilled") await record(turn, { answer: ending.value, work, changed, dropped });
      else if (changed) await turn.update({ work });
    } catch (error) {
      // A runner that was overtaken has shelved its work. After any other failure the tag stays, for the next run.
      if (error instanceof LeaseLost) await worktree.tag(undefined);
      throw error;
    }
    await worktree.tag(undefined);
    if (ending.status === "rejected") throw ending.reason;
  });

  // A call that made progress gets a commit of its own. Finished work gets its commit on being published.
  const { work, history: calls } = turn.progress;
  if (mode === "implement" && work && !work.finished && !calls.at(-1)?.failure) await seal(turn, work);
}

async function record(turn: Turn, result: Pick<Result, "answer" | "work" | "changed" | "dropped">): Promise<void> {
  const { repository, clock, policy } = turn.engine;
  const paths = await repository.changedPaths(turn.task.target.head, result.work.commit);
  const empty = paths.every((path) => path.startsWith(`${LEARNINGS}/`));
  await turn.update(judge(turn.progress, { ...result, empty, at: clock.now(), id: turn.newId("escalation") }, policy));
}

async function setUp({ engine, task, grip }: Turn, worktree: Worktree, start: StartingPoint): Promise<void> {
  await worktree.checkout(start, start.conflicts);
  const setup = await worktree.prepare(grip.signal);
  // On any other tree the change may be at fault, and the agent is there to mend it.
  if (setup.passed || start.tree !== (await engine.repository.read(task.target.head)).tree) return;
  throw setupFails(task.target.name, setup.output);
}

const setupFails = (target: string, output: string): UserError =>
  new UserError(
    `The setup command fails on ${target} itself.\n${output}`,
    'Mend it, or change "setup" in ralph.toml. `ralph shell` lets you try it where Ralph runs it.',
  );
