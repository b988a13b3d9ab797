import { MINUTE } from "../text/units.ts";
import type { GateSettings } from "./evidence.ts";

/** The user's choices that routing depends on. Durations are in milliseconds. */
export interface Policy {
  review: "auto" | "comments" | "copilot" | "none";
  merge: boolean;
  /** A merge that turns the target red is reverted. */
  revert: boolean;
  protect: readonly string[];
  /** The gate has no test command and the forge could have CI, so a change without checks is untested. */
  needsChecks: boolean;
  gate: GateSettings;
  maxFixRounds: number;
  checksTimeout: number;
  poll: number;
  lanes: number;
  /** Set for a single prompt, whose work goes on until the agent gives this promise. */
  promise?: string;
  /** Set for planned rounds: each starts with a plan, and the last ends the work, promise or not. */
  plannedRounds?: number;
}

export const MAX_ATTEMPTS = 3;
/** Calls in which a backlog task may ask to continue. A prompt is bounded by its cap on iterations. */
export const MAX_ROUNDS = 10;
export const MAX_STALLED_ROUNDS = 2;
/** Tasks in a row that may fail in one way before the fault is taken to lie elsewhere. */
export const MAX_STREAK = 3;

/** Times that a task may be reverted for breaking the target before a person is asked. */
export const MAX_REVERTS = 2;
/** Approvals of one commit that edits and comments may outdate before a person is asked. */
export const MAX_OUTDATED_APPROVALS = 5;
/** Gates that a change may spend on a target that moves before it can merge, and how long it then stands back. */
export const MAX_LANDING_GATES = 6;
export const BUSY_TARGET_PAUSE = 30 * MINUTE;

/** The longest that a watching run leaves a task after an error before it tries again. */
export const LONGEST_ERROR_PAUSE = 60 * MINUTE;

/** Reviews that the bot gives one change. Each is billed, and the bot nearly always finds one more thing. */
export const MAX_BOT_REVIEWS = 2;
export const BOT_TIMEOUT = 10 * MINUTE;
/** How long CI gets to register a run, where Ralph cannot tell whether there will be one. */
export const CHECKS_GRACE = 3 * MINUTE;
/** A fast check can be green before the others exist, and marking a draft ready can start more. */
export const CHECKS_SETTLE = 10_000;
