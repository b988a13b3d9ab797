/** What is known of the branch that changes merge into. Both the target's own routing and each task's rest on it. */

/** The gate on the bare target, at one of its commits. */
export type TargetGate =
  | { state: "passed" }
  /** The run has not gated the target yet, or the target has moved since it failed. */
  | { state: "due" }
  /** The target has moved since it passed the gate that began at `lastRunAt`. */
  | { state: "unknown"; lastRunAt: number }
  | RedGate;

export interface RedGate {
  state: "failed";
  output: string;
  /** The one task that may call an agent, since it may be the cure. */
  candidate?: { key: string; since: number };
  /** The tasks that have failed on this target, and were not charged for it. */
  excused: readonly string[];
  /** The tasks that were there when a candidate was chosen. */
  passedOver: readonly string[];
}

export interface TargetHealth {
  gate: TargetGate;
}
