import { CHECKS_GRACE, type Policy } from "../../model/policy.ts";
import type { Progress } from "../../model/progress.ts";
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
  // A run that is being replaced goes on showing its old result until its successor registers.
  const replacedBy = (request: Progress["rerun"]): string[] =>
    request?.head === change.head && timeSince(request.at, situation) < CHECKS_GRACE ? request.replaced : [];
  const isReplaced = ({ id, state }: Check): boolean =>
    (state === "failed" && replacedBy(progress.rerun).includes(id)) || replacedBy(progress.edited).includes(id);
  const inState = (wanted: Check["state"]): Check[] =>
    change.checks.filter((check) => (isReplaced(check) ? "pending" : check.state) === wanted);
  const pending = inState("pending");
  const over = pending.length === 0 || waitedMs >= policy.checksTimeout;
  return { pending, failed: over ? inState("failed") : [], cannotRun: inState("cannot-run") };
}

const NAMES_SHOWN = 8;

export function checkNames(checks: readonly Pick<Check, "name">[]): string {
  const shown = checks.slice(0, NAMES_SHOWN).map(({ name }) => name);
  return shown.join(", ") + (checks.length > NAMES_SHOWN ? ` and ${checks.length - NAMES_SHOWN} more` : "");
}
