/** Keeps an error in one task's step from ending the run. */
import { Interrupted, LeaseLost, messageOf, SetupFailed, UserError } from "../errors.ts";
import { MAX_STREAK } from "../model/policy.ts";
import type { Reason } from "../model/ports/source.ts";
import type { Task } from "../model/task.ts";
import { explainShortage } from "../shortage.ts";
import { oneLine } from "../text/bound.ts";
import { LimitReached } from "./budget.ts";
import type { Engine } from "./engine.ts";

/** Whether Ralph has no plan for this error. One that reports a full machine is no task's trouble. */
const isUnexpected = (error: unknown): boolean =>
  ![UserError, LeaseLost, LimitReached, Interrupted].some((kind) => explainShortage(error) instanceof kind);

/** Whether the other tasks can go on after this error. */
export const concernsOneTask = (error: unknown): boolean =>
  error instanceof UserError ? error.concernsOneTask : isUnexpected(error);

export function reasonOf(error: unknown): Reason {
  if (error instanceof UserError) return { why: oneLine(error.message, 500), next: error.fix };
  return {
    why: `Ralph failed on this task: ${oneLine(messageOf(error), 500)}`,
    next: "Its work is kept. Remove the cause, then run Ralph again. With --verbose it prints where it failed.",
  };
}

/** Sets the task aside and returns why, if the error concerns this task alone. Any other error is thrown again. */
export function holdAfterError(engine: Engine, task: Task, error: unknown): Reason {
  const { memory, breaker, clock, policy, watch, emit } = engine;
  // Under --watch nobody is there to run the command again, and a registry that was down may come back.
  const isSetup = watch && error instanceof SetupFailed;
  if (!isSetup) {
    if (!concernsOneTask(error)) throw error;
    if (error instanceof Error) emit({ type: "notice", level: "debug", task: task.key, text: error.stack ?? "" });
    if (breaker.add(task.key, "error")) {
      throw new UserError(
        `Ralph failed on ${MAX_STREAK} tasks in a row, last with: ${oneLine(messageOf(error), 500)}`,
        error instanceof UserError
          ? error.fix
          : "Run `ralph doctor`. If it finds nothing, please report what --verbose prints.",
      );
    }
  }
  const reason = reasonOf(error);
  memory.parkAfterError(task, reason, { now: clock.now(), firstPause: watch ? policy.poll : Infinity });
  return reason;
}
