import { LeaseLost, messageOf, Outage, UserError } from "../errors.ts";
import type { Feature } from "../model/ports/source.ts";
import type { Spending } from "../model/ports/state.ts";
import { explainShortage, Shortage } from "../shortage.ts";
import { withSignals } from "../signals.ts";
import { count } from "../text/units.ts";
import { type Budget, LimitReached, type RunLimits } from "./budget.ts";
import { recoverWork } from "./crash-recovery.ts";
import { type Engine, openEngine, type RunPorts } from "./engine.ts";
import type { Observation } from "./observe/observer.ts";
import { isActive, isPending, isUnderWay } from "./route/step.ts";
import { Scheduler } from "./schedule/scheduler.ts";
import { workOnFeature } from "./schedule/feature-worker.ts";
import { TaskStates } from "./schedule/task-states.ts";

export interface RunEnding {
  outcome: "complete" | "needs-person" | "limit";
  why: string;
  next?: string;
}

export interface RunOptions {
  limits: RunLimits;
  /** Stay up when there is nothing to do. */
  watch: boolean;
  spending?: Spending;
  /** Keeps the machine awake until the function that it returns is called. */
  keepAwake?: () => () => void;
  /** Stops the run once all work is saved. A `LimitReached` as its reason is an ending; any other is thrown. */
  signal: AbortSignal;
  /** Ends the run once the calls under way have answered. Its reason says why. */
  finish?: AbortSignal;
}

/** Works through the backlog until everything is done, waits for a person, or a limit is reached. */
export async function runBacklog(ports: RunPorts, options: RunOptions): Promise<RunEnding> {
  const { watch, keepAwake, finish } = options;
  const engine = openEngine(ports, options);
  const states = new TaskStates(ports.emit);
  const work = async (signal: AbortSignal): Promise<RunEnding> => {
    const letSleep = keepAwake?.();
    return workThroughBacklog(engine, states, signal).finally(letSleep);
  };
  try {
    await recoverWork(ports);
    // After the recovery, so that a dead runner's claim is released with all the work that was done under it.
    const { othersHold } = await ports.claims.sweep();
    const ending = await withSignals([options.signal, afterCalls(engine.budget, finish)], (signal) =>
      watch ? watchBacklog(engine, states, () => work(signal), signal) : work(signal),
    );
    if (othersHold) await ports.claims.sweep();
    return ending;
  } catch (error) {
    return endingAtLimit(error);
  }
}

/** A limit is one of the ways in which a run ends. Any other error is thrown again. */
export function endingAtLimit(error: unknown): RunEnding {
  if (error instanceof LimitReached) return atLimit(error.message);
  throw explainShortage(error);
}

/** A signal that is aborted once `finish` is, and no call is under way any more. */
function afterCalls(budget: Budget, finish: AbortSignal | undefined): AbortSignal {
  const finished = new AbortController();
  const close = (): void => {
    const why = messageOf(finish?.reason);
    budget.close(why, () => finished.abort(new LimitReached(why)));
  };
  if (finish?.aborted) close();
  else finish?.addEventListener("abort", close);
  return finished.signal;
}

async function watchBacklog(
  engine: Engine,
  states: TaskStates,
  work: () => Promise<RunEnding>,
  signal: AbortSignal,
): Promise<RunEnding> {
  const { observer, clock, policy, emit } = engine;
  // Working through the backlog reads the feature branch too, so an idle poll only looks for a change in the tasks.
  let idle: string | undefined;
  const summarize = (): string =>
    [
      observer.target.route(states.observations).kind,
      ...states.observations.map(({ task, step }) => `${task.key} ${step.kind}`),
    ].join();
  for (;;) {
    try {
      if (idle !== undefined) states.replace(await observer.observeAll(), new Set());
      if (summarize() !== idle) {
        const ending = await work();
        if (ending.outcome === "limit") return ending;
        emit({ type: "notice", level: "info", text: `${ending.why} Watching for more.` });
        idle = summarize();
      }
    } catch (thrown) {
      const error = explainShortage(thrown);
      if (!(error instanceof Outage || error instanceof LeaseLost)) throw error;
      const remedy = error instanceof Shortage ? `\n${error.remedy}` : "";
      emit({ type: "notice", level: "warn", text: `${error.message}${remedy} Still watching.` });
      idle = undefined;
    }
    await clock.sleep(policy.poll, signal);
  }
}

async function workThroughBacklog(engine: Engine, states: TaskStates, signal: AbortSignal): Promise<RunEnding> {
  const { feature, budget, observer, watch } = engine;
  const seen = feature ? await observer.observeAll() : [];
  const hasWork = feature !== undefined && (await hasFeatureWork(feature, seen));
  const before = hasWork && (await workOnFeature(engine, feature, "active", signal));
  if (before) return { outcome: "needs-person", ...before };

  // A task that became ready since it was observed would have no branch to land on, so it waits for the next pass.
  if (feature && !hasWork && !(await feature.read()).head) states.replace(seen, new Set());
  else await new Scheduler(engine, states).run(signal);
  const left = states.observations.filter(({ step }) => isPending(step));
  const [limit] = left.flatMap(({ task, step }) => (isActive(step) && budget.refusal(task.key, step)) || []);
  if (limit) return atLimit(limit);
  const target = observer.target.route(states.observations);
  if (target.kind === "halt" && !watch) throw new UserError(`${target.why}\n${target.output}`.trim(), target.next);
  if (target.kind !== "done") {
    return { outcome: "needs-person", why: target.why, next: "next" in target ? target.next : "See `ralph status`." };
  }
  if (left.length > 0) {
    return { outcome: "needs-person", why: `${count(left.length, "task")} cannot go on without you.` };
  }

  const after = feature && (await workOnFeature(engine, feature, "done", signal));
  return after ? { outcome: "needs-person", ...after } : { outcome: "complete", why: "Everything is done." };
}

/** A feature with no task to work on is not given a branch, nor the new commits of its base. */
async function hasFeatureWork(feature: Feature, observations: readonly Observation[]): Promise<boolean> {
  const busy = observations.some(({ step }) => isUnderWay(step) || (step.kind === "blocked" && step.deferred));
  // A dependency that landed on the base arrives with it.
  const awaitsBase = observations.some(({ task }) => task.dependencies.some(({ state }) => state === "elsewhere"));
  return busy || awaitsBase || ((await feature.lacksBacklogEdits?.()) ?? false);
}

const atLimit = (why: string): RunEnding => ({
  outcome: "limit",
  why,
  next: "Run the same command again to carry on.",
});
