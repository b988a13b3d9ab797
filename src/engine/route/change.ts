import type { Policy } from "../../model/policy.ts";
import { type Change, isMergeabilityKnown } from "../../model/task.ts";
import { outOfAttempts } from "./attempt-limits.ts";
import { caveatsPosted } from "./caveats.ts";
import { findingsAnswered } from "./findings.ts";
import { notHeld } from "./merge-facts/not-held.ts";
import { reviewed } from "./merge-facts/reviewed.ts";
import { tested } from "./merge-facts/tested.ts";
import { wanted } from "./merge-facts/wanted-since-approval.ts";
import { whole } from "./merge-facts/whole.ts";
import type { Rule, Situation } from "./situation.ts";
import { forPerson, type Step } from "./step.ts";
import { waitFor } from "./wait.ts";

/**
 * The next step for a task whose change is open. A merge rests on five facts: the change is whole, reviewed, wanted,
 * tested and not held. The landing path routes again just before it merges, so each is true at that moment.
 */
export function routeChange(situation: Situation, change: Change, policy: Policy): Step {
  const rules = [
    published,
    whole,
    findingsAnswered,
    reviewed,
    wanted,
    caveatsPosted,
    ready,
    tested,
    mergeabilityKnown,
    notHeld,
  ];
  for (const rule of rules) {
    const step = rule(situation, change, policy);
    if (step) return step;
  }
  const spent = change.mergeability === "queued" ? undefined : outOfAttempts("land", situation.progress);
  return spent ?? { kind: "land", change, why: "Nothing stands in its way." };
}

/** The forge has all that Ralph has made for the change. */
const published: Rule = ({ task, progress, waitedMs }, change, policy) => {
  if (change.base !== task.target.name) {
    const why = `Its change goes to ${change.base}, and this run merges into ${task.target.name}.`;
    return forPerson(why, "Run Ralph for that branch, or change the base.");
  }
  if (change.flagged) return { kind: "unblock", why: "A person has resumed it." };
  if (progress.unsent) return { kind: "post", note: progress.unsent, why: `The ${progress.unsent.kind} is ready.` };
  if (progress.work?.finished) return { kind: "publish", work: progress.work, why: "The agent has finished." };
  return task.branch.head === change.head ? undefined : waitFor("the last push to show", waitedMs, policy);
};

const ready: Rule = ({ task, behind }, change) => {
  if (change.draft) return { kind: "ready", why: "Approved, and still a draft." };
  // Git merges some changes cleanly that the forge calls conflicting.
  const mustUpdate = behind && (change.mergeability === "behind" || change.mergeability === "conflicting");
  return mustUpdate ? { kind: "update", change, why: `It must be up to date with ${task.target.name}.` } : undefined;
};

const mergeabilityKnown: Rule = ({ unclearMs }, change, policy) =>
  isMergeabilityKnown(change) || change.mergeability === "queued"
    ? undefined
    : waitFor("the pull request's merge status", unclearMs, policy);
