import type { ProcessResult } from "../process/command.ts";
import { parseDuration } from "../text/units.ts";

export type AgentFailure =
  /** A rate limit or a spent quota. The CLI may name its end as a time (`resetsAt`) or as a wait (`resetsIn`). */
  | { kind: "limit"; why: string; resetsAt?: number; resetsIn?: number }
  /** The provider or the network is down. */
  | { kind: "transient"; why: string }
  /** Only the user can fix these. `start` is a bad program or argument; `unpriced` is a call of unknown cost under --max-cost. */
  | { kind: "login" | "model" | "start" | "unpriced"; why: string }
  /** These cost the task an attempt. */
  | { kind: "crash" | "timeout"; why: string };

/** Long enough for a per-minute rate limit to end. */
const RETRY_GRACE_MS = 2 * 60_000;

const QUOTA_SPENT = /(?<!disk )quota|usage limit|credit balance|out of credits|insufficient (?:balance|credits|funds)/i;
const THROTTLED = /rate.?limit|too many requests|resource.exhausted/i;
const NO_LOGIN =
  /not logged in|unauthori[sz]ed|(?:invalid|incorrect|missing) api.?key|api.?key (?:is )?(?:not valid|missing)|(?:log|sign) ?in again/i;
const NO_MODEL =
  /model\b.{0,120}\b(?:not (?:found|available|supported|exist)|does not exist)|(?:unknown|invalid) model|model_not_found/i;
const UNREACHABLE =
  /ECONN|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|timed out|fetch failed|overloaded|high demand|stream disconnected|error sending request|connection (?:error|refused|reset|failed)|(?:unable to|cannot|could not) connect/i;
const NAMED_WAIT =
  /\b(?:resets?|retry|try again) (?:in|after) ((?:\d+(?:\.\d+)? ?(?:days?|hours?|minutes?|seconds?|ms|[dhms])(?![a-z])(?:,? and |,? )?)+)/i;

/** The wait that a limit's message names: "resets in 2 hours and 5 minutes". */
const waitIn = (message: string): number | undefined =>
  parseDuration(NAMED_WAIT.exec(message)?.[1]?.replace(/,|\band\b/g, "") ?? "");

/** The HTTP status that a message names. */
export function statusIn(message: string): number | undefined {
  const status = /(?:\b(?:status:?|HTTP|Error:) |\()([45]\d\d)\b/.exec(message)?.[1];
  return status === undefined ? undefined : Number(status);
}

export const limit = (why: string): AgentFailure => ({ kind: "limit", why, resetsIn: waitIn(why) });

/** How long a CLI may go on retrying. Stopping it loses all that it has read, so it gets time unless the limit will last. */
export function retryGraceMs(failure: AgentFailure): number {
  if (failure.kind !== "limit") return RETRY_GRACE_MS;
  const lasts = failure.resetsIn === undefined ? QUOTA_SPENT.test(failure.why) : failure.resetsIn > RETRY_GRACE_MS;
  return lasts ? 0 : RETRY_GRACE_MS;
}

export const noLogin: AgentFailure = { kind: "login", why: "none was found" };

export function crash(ended: ProcessResult): AgentFailure {
  const how = ended.exitCode === undefined ? "was killed" : `exited with code ${ended.exitCode}`;
  return { kind: "crash", why: [`it ${how}`, ended.stderr.trim().slice(-1500)].filter(Boolean).join(": ") };
}

/**
 * Classifies a CLI's error event by its HTTP status, or by its wording if it has none. Never pass it text that the model
 * wrote, which may well mention a rate limit.
 */
export function classify(why: string, status?: number): AgentFailure {
  if (status === 429 || status === 402) return limit(why);
  if (status === 401) return { kind: "login", why };
  if (status !== undefined && (status >= 500 || status === 408)) return { kind: "transient", why };
  if (QUOTA_SPENT.test(why) || THROTTLED.test(why)) return limit(why);
  if (status === 404 || NO_MODEL.test(why)) return { kind: "model", why };
  if (status === 403 || NO_LOGIN.test(why)) return { kind: "login", why };
  return { kind: UNREACHABLE.test(why) ? "transient" : "crash", why };
}
