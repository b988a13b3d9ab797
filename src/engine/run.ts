import { LeaseLost, Outage } from "../errors.ts";
import { count } from "../text/units.ts";
import { Allowance, LimitReached, type Limits } from "./budget.ts";
import type { Engine, Parts } from "./engine.ts";
import { proposeFeature, syncFeature } from "./feature.ts";
import { Observer } from "./observer.ts";
import type { Feature, Refused } from "../model/ports.ts";
import { recoverWork } from "./crash-recovery.ts";
import { isMove, isPending } from "./route/step.ts";
import { Board } from "./schedule/task-states.ts";
import { MergeRight } from "./land/merge-lock.ts";
import { Scheduler } from "./schedule/scheduler.ts";
import { Train } from "./land/merge-queue.ts";
import { Streak } from "./circuit-breaker.ts";

export interface Ending {
  outcome: "complete" | "needs-person" | "limit";
  why: string;
  next?: string;
}

export interface RunOptions {
  limits: Limits;
  /** Stay up when there is nothing to do. */
  watch: boolean;
  /** Stops the run once all work is saved. A `LimitReached` as its reason is an ending; any other is thrown. */
  signal: AbortSignal;
}

/** Works through the backlog until everything is done, waits for a person, or a limit is reached. */
export async function runBacklog(parts: Parts, { limits, watch, signal }: RunOptions): Promise<Ending> {
  const engine: Engine = {
    ...parts,
    observer: new Observer(parts),
    allowance: new Allowance(limits),
    train: new Train(new MergeRight(parts), parts.policy.lanes),
    streak: new Streak(),
    watch,
  };
  const board = new Board(parts.emit);
  try {
    await recoverWork(parts);
    // After the recovery, so that a claim is let go of with all the work that was done under it.
    await parts.claims.sweep();
    return await (watch ? keepWatch(engine, board, signal) : pass(engine, board, signal));
  } catch (error) {
    if (error instanceof LimitReached) return atLimit(error.message);
    throw error;
  }
}

async function keepWatch(engine: Engine, board: Board, signal: AbortSignal): Promise<Ending> {
  const { observer, clock, policy, emit } = engine;
  // A pass looks at the feature branch too, so an idle poll only surveys.
  let idle: string | undefined;
  const summarize = (): string => board.readings.map(({ task, step }) => `${task.key} ${step.kind}`).join();
  for (;;) {
    try {
      if (idle !== undefined) board.replace(await observer.survey(), new Set());
      if (summarize() !== idle) {
        const ending = await pass(engine, board, signal);
        if (ending.outcome === "limit") return ending;
        emit({ type: "notice", level: "info", text: `${ending.why} Watching for more.` });
        idle = summarize();
      }
    } catch (error) {
      if (!(error instanceof Outage || error instanceof LeaseLost)) throw error;
      emit({ type: "notice", level: "warn", text: `${error.message} Still watching.` });
      idle = undefined;
    }
    await clock.sleep(policy.poll, signal);
  }
}

async function pass(engine: Engine, board: Board, signal: AbortSignal): Promise<Ending> {
  const { feature } = engine.source;
  const obstacle = feature && (await openFeature(engine, feature, signal));
  if (obstacle) return forPerson(obstacle);

  await new Scheduler(engine, board).run(signal);
  const left = board.readings.filter(({ step }) => isPending(step));
  const limit = left.flatMap(({ task, step }) => (isMove(step) && engine.allowance.refusal(task.key)) || [])[0];
  if (limit) return atLimit(limit);
  if (left.length > 0)
    return { outcome: "needs-person", why: `${count(left.length, "task")} cannot go on without you.` };
  return (
    (feature && (await closeFeature(engine, feature, signal))) ?? { outcome: "complete", why: "Everything is done." }
  );
}

/** A feature with no task to work on is not given a branch, nor its base. */
async function openFeature(engine: Engine, feature: Feature, signal: AbortSignal): Promise<Refused | undefined> {
  const readings = await engine.observer.survey();
  const busy = readings.some(({ step }) => isMove(step) || step.kind === "wait");
  // A dependency that landed on the base arrives with it.
  const awaitsBase = readings.some(({ task }) => task.dependencies.some(({ state }) => state === "elsewhere"));
  return busy || awaitsBase || (await feature.lacksBacklogEdits?.()) ? syncFeature(engine, feature, signal) : undefined;
}

async function closeFeature(engine: Engine, feature: Feature, signal: AbortSignal): Promise<Ending | undefined> {
  const { proposal } = engine.source;
  if (!proposal || !(await feature.read()).head) return undefined;
  const existing = await proposal.find();
  if (existing?.state === "merged") return undefined;
  if (existing?.state === "closed") {
    return forPerson({
      why: `The feature's pull request was closed: ${existing.url}`,
      next: "Reopen it, or add a task.",
    });
  }
  const obstacle = await syncFeature(engine, feature, signal);
  if (obstacle) return forPerson(obstacle);
  if (existing?.state === "open") engine.emit({ type: "feature-proposed", branch: feature.branch, url: existing.url });
  else await proposeFeature(engine, feature, proposal, signal);
  return undefined;
}

const forPerson = ({ why, next }: Omit<Refused, "kind">): Ending => ({ outcome: "needs-person", why, next });

const atLimit = (why: string): Ending => ({ outcome: "limit", why, next: "The same command carries on from here." });
