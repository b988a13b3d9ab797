/** What is known of the branch that changes merge into. Both the target's own routing and each task's rest on it. */
import type { Reversal } from "../../../model/target.ts";
import type { Commit } from "../../../model/task.ts";
import { shortCommit } from "../../../text/units.ts";
import type { Diagnosis } from "./diagnosis.ts";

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
  /** The tasks that were in the backlog when a candidate was chosen. None of them becomes a candidate later. */
  passedOver: readonly string[];
}

/** A task whose merge is to be reverted. */
export interface RevertOrder {
  key: string;
  name: string;
  reversal: Reversal;
}

export interface ChecksHealth extends Diagnosis {
  /** The revert that is to land next. */
  order?: RevertOrder;
  /** The keys of all the tasks that are to be reverted. */
  reverting: readonly string[];
}

export interface TargetHealth extends ChecksHealth {
  gate: TargetGate;
}

/** The id of the notice on a change that is held because the target is red since this commit. */
export const redNoteId = (commit: Commit): string => `red-target-${shortCommit(commit)}`;
