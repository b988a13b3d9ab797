import { LeaseLost, SetupFailed } from "../../errors.ts";
import { type CurrentDescription, toDescription } from "../../model/description.ts";
import type { Worktree } from "../../model/ports/workspace.ts";
import type { Work, WritingMode } from "../../model/progress.ts";
import { LEARNINGS } from "../../model/prompt.ts";
import { bound } from "../../text/bound.ts";
import { type Brief, openChange, publishedHead } from "../../model/task.ts";
import { isResponse } from "../route/verdicts.ts";
import type { StepContext } from "./context.ts";
import { type AgentPorts, asAttempt, callAgent } from "./agent-call.ts";
import { announceWork, diffUnlessLeaking } from "./announce-work.ts";
import { progressAfterCall, type CallResult } from "./call-result.ts";
import { collectWork } from "./collect-work.ts";
import { type CommitPorts, finalizeCommit } from "./finalize-commit.ts";
import { recordBasis, saveDraft, type StartingPoint, startingPoint } from "./starting-point.ts";

export type EditPorts = AgentPorts | CommitPorts | "policy";

export interface EditRequest {
  mode: WritingMode;
  brief: Brief;
  /** Start with the target merged in. */
  withTarget: boolean;
  findings?: string[];
  /** The ids of the notes among the findings. */
  answers?: string[];
}

/** Why work is shelved that was made before the task's change was opened, or for a change that has gone. */
export const OVERTAKEN = "the task's change has been opened or closed since";

const SETUP_RETRY_PAUSE = 2000;

/** Has the agent edit the files, and saves what it leaves however the call ends. */
export async function editFiles(
  context: StepContext<EditPorts>,
  { mode, brief, withTarget, findings, answers = [] }: EditRequest,
): Promise<void> {
  const { ports, task } = context;
  const { repository, workspace } = ports;
  if ((context.progress.work?.mode === "implement") !== (mode === "implement")) await context.shelveWork(OVERTAKEN);
  if (withTarget) await recordBasis(context, mode === "implement" ? task.revision : undefined);

  const { work: saved, history, plan } = context.progress;
  const [onto, target] = [publishedHead(task), task.target.head];
  const start = await startingPoint(repository, { work: saved, head: onto, target, withTarget });
  const conflicts = [...new Set([...(saved?.conflicts ?? []), ...start.conflicts.map(({ path }) => path)])];
  const round = mode === "fix" || mode === "fix-bot" ? task.change?.notes.filter(isResponse).length : undefined;
  const { summary = "", description } = saved ?? {};
  const unfinished = { mode, onto, round, finished: false, summary, description, answers, conflicts };
  const diff = start.tip === target ? undefined : await diffUnlessLeaking(context, saved, start.tip);
  const facts = {
    brief,
    history,
    plan,
    diff,
    findings,
    description: describedSoFar(context),
    conflicts: await repository.unresolved(start.tree, conflicts),
  };

  await workspace.use(start.tree, async (worktree) => {
    const earlier = conflicts.filter((path) => !start.conflicts.some((conflict) => conflict.path === path));
    await setUp(context, worktree, {
      ...start,
      conflicts: [...start.conflicts, ...earlier.map((path) => ({ path, stages: [] }))],
    });
    const submoduleEdits = await worktree.watchSubmodules();
    await worktree.tag({ key: task.key, name: task.name, start, basis: saved?.commit, work: unfinished });
    const call = asAttempt(context, mode, () =>
      callAgent(context, { mode, facts, readOnly: false, cwd: worktree.path }),
    );
    const [ending] = await Promise.allSettled([call]);

    const collected = await collectWork(ports, task, { ...start, mode }, await worktree.snapshot());
    const { tree } = collected;
    const changed = tree !== start.tree;
    const refusals = [...collected.refusals, ...refuseSubmoduleEdits(await submoduleEdits())];
    const work: Work = {
      ...unfinished,
      ...(await saveDraft(repository, { tree, parents: start.parents }, task.name)),
      conflicts: [...new Set([...conflicts, ...collected.conflicts])],
    };
    try {
      if (ending.status === "fulfilled") await record(context, { answer: ending.value, work, changed, refusals });
      else if (changed) await context.update({ work });
    } catch (error) {
      // A runner that lost its claim has shelved its work. After any other failure the tag stays, for the next run.
      if (error instanceof LeaseLost) await worktree.tag(undefined);
      throw error;
    }
    await worktree.tag(undefined);
    if (ending.status === "fulfilled") return;
    if (changed) await announceWork(context, work);
    throw ending.reason;
  });

  // A call that made progress gets a commit of its own. Finished work gets its commit on being published.
  const { work, history: calls } = context.progress;
  if (mode === "implement" && work && !work.finished && !calls.at(-1)?.failure) await finalizeCommit(context, work);
}

function describedSoFar({ task, progress: { work } }: StepContext): CurrentDescription | undefined {
  const current = openChange(task)?.description;
  if (current) return { ...current, ...work?.description };
  return work?.description?.body ? { ...toDescription(work.description, ""), locked: [] } : undefined;
}

function refuseSubmoduleEdits(paths: string[]): string[] {
  if (paths.length === 0) return [];
  return [
    `Changes inside a submodule cannot be committed, so these were discarded: ${bound(paths.join(", "), 1000)}\n` +
      "Leave the submodules as they are. If the task cannot be done without changing one, say that it is blocked, and why.",
  ];
}

async function record(
  context: StepContext<"repository" | "policy">,
  result: Pick<CallResult, "answer" | "work" | "changed" | "refusals">,
): Promise<void> {
  const { repository, clock, policy } = context.ports;
  const paths = await repository.changedPaths(context.task.target.head, result.work.commit);
  const empty = paths.every((path) => path.startsWith(`${LEARNINGS}/`));
  const current = openChange(context.task)?.description;
  await context.update(
    progressAfterCall(
      context.progress,
      { ...result, empty, current, at: clock.now(), id: context.newId("escalation") },
      policy,
    ),
  );
}

async function setUp(
  { ports, task, lock }: StepContext<"repository" | "workspace">,
  worktree: Worktree,
  start: StartingPoint,
): Promise<void> {
  ports.workspace.setTarget(task.target.head);
  await worktree.checkout(start, start.conflicts);
  const setup = await worktree.prepare(lock.signal);
  // On any other tree the change may be at fault, and the agent is there to mend it.
  if (setup.passed || start.tree !== (await ports.repository.read(task.target.head)).tree) return;
  // Setup downloads packages, and a registry often fails just once.
  await ports.clock.sleep(SETUP_RETRY_PAUSE, lock.signal);
  const again = await worktree.prepare(lock.signal);
  if (again.passed) return;
  throw new SetupFailed(
    `The setup command fails on ${task.target.name} itself.\n${again.output}`,
    'Mend it, or change "setup" in ralph.toml. `ralph shell` lets you try it where Ralph runs it.',
  );
}
