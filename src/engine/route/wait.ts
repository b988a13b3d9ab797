import type { Policy } from "../../model/policy.ts";
import { formatDuration } from "../../text/units.ts";
import { forPerson, type IdleStep } from "./step.ts";

/** Waits up to `checks_timeout`, and then leaves the task for a person. */
export function waitFor(what: string, waitedMs: number, { checksTimeout }: Policy): IdleStep {
  if (waitedMs < checksTimeout) return { kind: "wait", why: `Waiting for ${what}.` };
  const why = `Gave up waiting for ${what} after ${formatDuration(checksTimeout)}.`;
  return forPerson(why, "See what holds it up, then run Ralph again.");
}
