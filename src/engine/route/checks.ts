import { CHECKS_GRACE, type Policy } from "../../model/policy.ts";
import type { Change, Check } from "../../model/task.ts";
import { type Situation, timeSince } from "./situation.ts";

export interface CheckState {
  pending: Check[];
  /** Empty while others still run: CI re-runs only what has ended, and one fix round should see every failure. */
  failed: Check[];
  cannotRun: Check[];
}

export function checkState(situation: Situation, change: Change, policy: Policy): CheckState {
  const { progress, waitedMs } = situation;
  const { rerun } = progress;
  // A run that is being replaced goes on showing as failed until its successor registers.
  const replaced = rerun?.head === change.head && timeSince(rerun.at, situation) < CHECKS_GRACE ? rerun.replaced : [];
  const inState = (wanted: Check["state"]): Check[] =>
    change.checks.filter(
      ({ id, state }) => (state === "failed" && replaced.includes(id) ? "pending" : state) === wanted,
    );
  const pending = inState("pending");
  const over = pending.length === 0 || waitedMs >= policy.checksTimeout;
  return { pending, failed: over ? inState("failed") : [], cannotRun: inState("cannot-run") };
}

const NAMES_SHOWN = 8;

export function checkNames(checks: readonly Pick<Check, "name">[]): string {
  const shown = checks.slice(0, NAMES_SHOWN).map(({ name }) => name);
  return shown.join(", ") + (checks.length > NAMES_SHOWN ? ` and ${checks.length - NAMES_SHOWN} more` : "");
}
