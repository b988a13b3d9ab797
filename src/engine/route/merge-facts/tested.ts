import { CHECKS_GRACE, CHECKS_SETTLE } from "../../../model/policy.ts";
import { hasNote } from "../../../model/task.ts";
import { formatDuration, shortCommit } from "../../../text/units.ts";
import { checkNames, checkState } from "../checks.ts";
import type { Rule } from "../situation.ts";
import { waitFor } from "../wait.ts";

/** Every check that must run has passed. The landing path adds the gate on the tree that would land. */
export const tested: Rule = (situation, change, policy) => {
  const { waitedMs } = situation;
  // The forge's queue runs checks of its own, and drops the change if they fail.
  if (change.mergeability === "queued") return undefined;
  const { pending } = checkState(situation, change, policy);
  if (pending.length > 0) return waitFor(`checks (${checkNames(pending)})`, waitedMs, policy);

  const id = `no-checks-${shortCommit(change.head)}`;
  if (change.uncertainChecks.length > 0 && !hasNote(change, id)) {
    const uncertain = change.uncertainChecks.join(", ");
    if (waitedMs < CHECKS_GRACE) return { kind: "wait", why: `Waiting to see whether checks start: ${uncertain}.` };
    const text = `Ralph cannot tell whether these must run on ${shortCommit(change.head)}: ${uncertain}. They did not start within ${formatDuration(CHECKS_GRACE)}, so Ralph goes on without them.`;
    return { kind: "post", note: { kind: "notice", id, text }, why: "Checks that might have run did not start." };
  }
  const mayFollow = change.checks.length > 0 && waitedMs < CHECKS_SETTLE;
  return mayFollow ? { kind: "wait", why: "Waiting for further checks." } : undefined;
};
