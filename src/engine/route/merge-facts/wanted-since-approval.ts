import { MAX_OUTDATED_APPROVALS } from "../../../model/policy.ts";
import { outOfAttempts } from "../attempt-limits.ts";
import type { Rule } from "../situation.ts";
import { approvalsSinceEscalation, standingApproval, wasReadByAgent } from "../verdicts.ts";
import { trustsBot } from "./reviewed.ts";

/** The task has not changed, and no maintainer has said anything on it, since an agent read it and it was approved. */
export const wanted: Rule = (situation, change, policy) => {
  const { task, progress } = situation;
  const approval = standingApproval(change, { trustBot: trustsBot(situation, policy) });
  if (!approval || policy.review === "none") return undefined;
  if (approval.bot ? wasReadByAgent(change, task.revision) : approval.revision === task.revision) return undefined;
  if (approvalsSinceEscalation(change) >= MAX_OUTDATED_APPROVALS) {
    const why = `The task or its discussion changed after each of ${MAX_OUTDATED_APPROVALS} approvals.`;
    return { kind: "escalate", why, details: "Resume it once the discussion is over." };
  }
  const why = "The task was reworded, or a maintainer has commented, since it was approved.";
  return outOfAttempts("review", progress) ?? { kind: "review", change, why };
};
