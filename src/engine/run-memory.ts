import { BUSY_TARGET_PAUSE, LONGEST_ERROR_PAUSE, MAX_LANDING_GATES } from "../model/policy.ts";
import type { Reason } from "../model/ports/source.ts";
import type { Commit, Task } from "../model/task.ts";
import { TargetMemory } from "./target-memory.ts";

/** Leaves out what strangers can change, or each of their comments would have a parked task tried again. */
const stateOf = (task: Task): string => JSON.stringify({ ...task, omissions: undefined });

/** What steps have found out that holds for this run only. Steps write it, and the observer reads it. */
export class RunMemory {
  /** The review bot has refused or stayed silent, so Ralph's own reviewer serves from now on. */
  botDismissed = false;
  readonly target = new TargetMemory();
  readonly #parked = new Map<string, { reason: Reason; state: string }>();
  readonly #errors = new Map<string, { reason: Reason; revision: string; count: number; until: number }>();
  readonly #landingGates = new Map<string, { head: Commit; count: number; exhaustedAt?: number }>();

  /** Leaves the task for a person until anything about it changes, its target included. */
  park(task: Task, { why, next }: Reason): void {
    this.#parked.set(task.key, { reason: { why, next }, state: stateOf(task) });
  }

  /** Leaves the task until a person changes it, or for a pause that doubles with each error. */
  parkAfterError(
    { key, revision }: Task,
    reason: Reason,
    { now, firstPause }: { now: number; firstPause: number },
  ): void {
    const count = (this.#errors.get(key)?.count ?? 0) + 1;
    const pause = Math.min(firstPause * 2 ** (count - 1), Math.max(firstPause, LONGEST_ERROR_PAUSE));
    this.#errors.set(key, { reason, revision, count, until: now + pause });
  }

  parkedReason(task: Task, now: number): Reason | undefined {
    const error = this.#errors.get(task.key);
    if (error?.revision === task.revision && now < error.until) return error.reason;
    const parked = this.#parked.get(task.key);
    return parked && parked.state === stateOf(task) ? parked.reason : undefined;
  }

  /** Counts one more gate of this head on top of the target. False once the target has outrun too many. */
  allowLandingGate(key: string, head: Commit, now: number): boolean {
    const known = this.#landingGates.get(key);
    const count = known?.head === head && known.exhaustedAt === undefined ? known.count + 1 : 1;
    const allowed = count <= MAX_LANDING_GATES;
    this.#landingGates.set(key, { head, count, exhaustedAt: allowed ? undefined : now });
    return allowed;
  }

  isTargetTooBusy({ key, change }: Task, now: number): boolean {
    const { head, exhaustedAt = -Infinity } = this.#landingGates.get(key) ?? {};
    return head === change?.head && now - exhaustedAt < BUSY_TARGET_PAUSE;
  }

  /** A run can last for weeks, so it forgets the tasks that have left the backlog. */
  keepOnly(keys: ReadonlySet<string>): void {
    for (const entries of [this.#parked, this.#errors, this.#landingGates]) {
      for (const key of entries.keys()) if (!keys.has(key)) entries.delete(key);
    }
  }
}
