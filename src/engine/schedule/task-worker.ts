import { LimitReached } from "../budget.ts";
import type { Engine } from "../engine.ts";
import type { Observation } from "../observe/observer.ts";
import { type ActiveStep, callsAgent, isActive, needsLane } from "../route/step.ts";
import { StepContext, type TaskLock } from "../steps/context.ts";
import { perform } from "../steps/perform.ts";
import { TaskWithdrawn } from "./call-watcher.ts";
import type { TaskStates } from "./task-states.ts";

/** How often a step without an agent may be repeated to no effect. A forge can take a moment to show a write. */
const MAX_REPEATS = 5;
const PAUSE = 500;

export interface LaneLock extends TaskLock {
  /** The lane that the task holds, if it does. */
  lane(): number | undefined;
  /** Claims the task that will get the next free lane. */
  claimNext(): void;
}

/** Observes, routes and acts on one claimed task, for as long as it can go on. Returns how it was last observed. */
export async function workOnTask(
  engine: Engine,
  states: TaskStates,
  key: string,
  lock: LaneLock,
): Promise<Observation | undefined> {
  const { observer, memory, budget, clock } = engine;
  let [last, repeats] = ["", 0];
  for (;;) {
    const observation = await observer.observe(key);
    if (!observation) return undefined;
    const { task, step } = observation;
    if (!isActive(step) || (needsLane(step) && lock.lane() === undefined) || budget.refusal(key, step))
      return observation;
    budget.admit(key, step);

    // Steps that call an agent have attempt limits of their own.
    [last, repeats] = [step.kind, step.kind === last && !callsAgent(step) ? repeats + 1 : 0];
    if (repeats >= MAX_REPEATS) {
      const why = `Ralph took the step "${step.kind}" ${MAX_REPEATS} times, to no effect.`;
      memory.park(task, { why, next: "See whether something else undoes it, then run Ralph again." });
      return { ...observation, step: { kind: "wait", why } };
    }
    states.set(observation, { working: true });
    // Where a task depends on this one, it is not yet known which task gets the lane next.
    const canHandOver = (): boolean => lock.lane() !== undefined && !states.hasDependents(key);
    // The next task's claim shares a push with the merge lock.
    if (step.kind === "land" && canHandOver()) lock.claimNext();
    if (step.kind === "finish" && canHandOver()) lock.leaveLane();
    const actUntil = (signal: AbortSignal): Promise<void> =>
      act(new StepContext(engine, observation, { ...lock, signal }), step, lock.lane());
    await (callsAgent(step) ? engine.callWatcher.during(key, lock.signal, actUntil) : actUntil(lock.signal));
    if (step.kind === "finish") return { ...observation, step: { kind: "done", why: step.why } };
    if (repeats > 0) await clock.sleep(PAUSE * repeats, lock.signal);
  }
}

async function act(context: StepContext<keyof Engine>, step: ActiveStep, lane: number | undefined): Promise<void> {
  const { lock } = context;
  lock.signal.throwIfAborted();
  try {
    await context.announce({ step: step.kind, why: step.why, lane }, () => perform(context, step));
  } catch (error) {
    if (error instanceof TaskWithdrawn) {
      const text = `Stopped the agent on ${context.task.name}, with its work saved. ${error.message}`;
      return context.ports.emit({ type: "notice", level: "info", task: context.task.key, text });
    }
    // Where another lane took the last iteration, the next observation finds that out.
    if (!(error instanceof LimitReached) || lock.signal.aborted) throw error;
  }
}
