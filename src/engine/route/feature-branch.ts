/** A feature's branch is observed and routed like a task: it is kept in step with its base, and then proposed. */
import type { FeatureProposal, Reason } from "../../model/ports/source.ts";
import type { Progress, Work } from "../../model/progress.ts";
import type { Task } from "../../model/task.ts";
import { outOfAttempts } from "./attempt-limits.ts";
import { forPerson, type IdleStep } from "./step.ts";

/** All that routing knows of a feature's branch. */
export interface FeatureBranchSituation {
  /** The feature as its steps see it: a task whose branch is the feature's, and whose target is the base. */
  task: Task;
  progress: Progress;
  /** Whether the feature's tasks are about to be worked on, or are all done. */
  tasks: "active" | "done";
  /** How the branch stands to its base. `behind`: it is missing, or has no commits of its own. */
  relation: "holds-base" | "behind" | "diverged";
  /** The saved work holds both the branch and the base as they are now. */
  workIsCurrent: boolean;
  /** Read once every task is done, and only where the run would open the feature's pull request. */
  proposal?: { existing: Awaited<ReturnType<FeatureProposal["find"]>>; hasChanges: boolean };
  parked?: Reason;
}

export type ActiveFeatureStep = { why: string } & (
  | { kind: "fast-forward" | "merge-in-base" | "resolve" | "propose" }
  | { kind: "land"; work: Work }
  | { kind: "give-up"; details: string }
);

/** `proposed` is the address of the feature's open pull request. */
export type IdleFeatureStep = IdleStep & { kind: "done" | "person"; proposed?: string };
export type FeatureStep = ActiveFeatureStep | IdleFeatureStep;

export const isActiveOnFeature = (step: FeatureStep): step is ActiveFeatureStep =>
  step.kind !== "done" && step.kind !== "person";

const NOTHING_TO_DO = { kind: "done", why: "It needs nothing." } as const;

export function routeFeatureBranch(situation: FeatureBranchSituation): FeatureStep {
  const { tasks, proposal, parked } = situation;
  if (parked) return { kind: "person", ...parked };
  if (tasks === "active") return syncWithBase(situation) ?? NOTHING_TO_DO;
  if (!proposal || proposal.existing?.state === "merged") return NOTHING_TO_DO;

  const { existing, hasChanges } = proposal;
  if (existing?.state === "closed") {
    return forPerson(`The feature's pull request was closed: ${existing.url}`, "Reopen it, or add a task.");
  }
  const sync = syncWithBase(situation);
  if (sync) return sync;
  if (existing?.state === "open") return { ...NOTHING_TO_DO, proposed: existing.url };
  return hasChanges ? { kind: "propose", why: "Every task is closed." } : NOTHING_TO_DO;
}

function syncWithBase(situation: FeatureBranchSituation): ActiveFeatureStep | undefined {
  const { task, progress, relation, workIsCurrent } = situation;
  if (relation === "holds-base") return undefined;
  const why = `It lacks commits of ${task.target.name}.`;
  if (relation === "behind") return { kind: "fast-forward", why };
  const { work, escalation, history } = progress;
  if (work?.finished && workIsCurrent) return { kind: "land", work, why };
  if (!work?.finished && (escalation || outOfAttempts("merge", progress))) {
    return { kind: "give-up", why, details: escalation?.details ?? history.at(-1)?.failure?.text ?? "" };
  }
  return { kind: workIsCurrent ? "resolve" : "merge-in-base", why };
}
