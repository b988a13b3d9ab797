/** The history of the branch that changes merge into, and the taking back of a merge. */
import * as z from "zod";
import type { Check, Commit, Task } from "./task.ts";

/**
 * What a change undoes (`revert`), or brings back after its revert (`restore`). Such a change is one of the task's own,
 * so it has the task's branch and claim, and is merged by the same rules.
 */
export const Reversal = z.object({
  kind: z.enum(["revert", "restore"]),
  /** The merge that is reverted: its change's number, and the target just after and just before it. */
  number: z.number(),
  commit: z.string(),
  before: z.string(),
  /**
   * The merge that made the revert necessary, which is this one or one that it depends on. `checks` are those that
   * began to fail with it, and none where a person asked for the revert.
   */
  cause: z.object({ name: z.string(), commit: z.string(), checks: z.array(z.string()) }),
});
export type Reversal = z.infer<typeof Reversal>;

/** A merged change. */
export interface MergedChange {
  number: number;
  url?: string;
  /** The target's head just after the merge. */
  commit: Commit;
  reversal?: Reversal;
}

/** The merge of a task's change, as the target's history shows it. */
export interface TaskMerge extends MergedChange, Pick<Task, "key" | "name"> {
  /** The target's head just before the merge. After a rebase, several commits lie between the two. */
  before: Commit;
}

export interface TargetCheck extends Omit<Check, "state"> {
  /** A `cancelled` check says nothing of its commit. */
  state: "passed" | "pending" | "failed" | "cancelled";
  /** This is not its first attempt on the commit. */
  retried: boolean;
}

/** A commit that the target has been at, with the checks that this started. */
export interface TargetCommit {
  commit: Commit;
  /** Set where Ralph, and no person, merged a task's change. */
  merge?: TaskMerge;
  /** Without ignored and skipped ones. On the head, one that must run and has not reported is pending. */
  checks: TargetCheck[];
  /** On the head: CI that has not reported, where the forge cannot tell whether it must. */
  uncertainChecks: string[];
  /** CI is set to leave a commit such as this one out, as by a filter on paths. */
  exempt: boolean;
}

/** Takes a merge, or the basis of a change. */
export const isRevert = (made?: { reversal?: Reversal }): boolean => made?.reversal?.kind === "revert";

/** Of merges that are listed newest first, the latest of each task. */
export const latestMerges = (merges: readonly TaskMerge[]): TaskMerge[] =>
  merges.filter((merge) => merge === merges.find(({ key }) => key === merge.key));

export const isRequested = ({ cause }: Reversal): boolean => cause.checks.length === 0;

/** Whether the merge is reverted for its own sake, and not because it depends on another. */
export const isCulprit = ({ commit, cause }: Reversal): boolean => commit === cause.commit;

/** `Revert "Add a search box"`, in git's own words. */
export const reversalTitle = ({ kind }: Reversal, title: string): string =>
  `${kind === "revert" ? "Revert" : "Reapply"} "${title}"`;

/** Why a merge is reverted or restored. */
export function reasonForReversal(reversal: Reversal, target: string): string {
  const { name } = reversal.cause;
  const checks = reversal.cause.checks.join(", ");
  if (reversal.kind === "restore") {
    return `These checks still failed on ${target} once ${name} was reverted, so it was not the cause: ${checks}.`;
  }
  const why = isRequested(reversal)
    ? `A maintainer asked for the revert of ${name}.`
    : `These checks passed on ${target} before ${name} was merged, and have failed since: ${checks}.`;
  return isCulprit(reversal) ? why : `It depends on ${name}. ${why}`;
}

/** The reason after git's usual sentence, for the change's description and its commit. */
export const describeReversal = (reversal: Reversal, target: string): string =>
  `This ${reversal.kind === "revert" ? "reverts" : "reapplies"} commit ${reversal.commit}. ${reasonForReversal(reversal, target)}`;
