import type { Policy } from "../../model/policy.ts";
import type { Reason } from "../../model/ports/source.ts";
import type { Progress } from "../../model/progress.ts";
import type { Change, Commit, Task } from "../../model/task.ts";
import type { Step } from "./step.ts";
import type { TargetHealth } from "./target/health.ts";

/** What git says of a task's open change and its saved work. */
export interface GitFacts {
  /** The change conflicts with the target. */
  conflicts: boolean;
  /** The target has commits that the change lacks. */
  behind: boolean;
  protectedPaths: string[];
  /** The change edits files that agents load as their instructions. */
  editsInstructions: boolean;
  /** A person has rewritten or deleted the branch, and so discarded the saved work or what it was built on. */
  workDiscarded: boolean;
  /** The saved work is older than the task's last merge, as on a machine that crashed before another did the task. */
  workPredatesMerge: boolean;
  /** For the saved work and the branch: the newest commit in it that a force-push has removed from the target. */
  removedFromTarget: { work?: Commit; branch?: Commit };
}

/** What git says of the revert or restore that a task's change makes, or is to make. */
export interface ReversalFacts {
  conflicts: boolean;
  /** Merging the task's branch would make that reversal, and change nothing else. */
  exact: boolean;
}

/** Another change that is on its way to a merge, and edits a file in which this one conflicts with the target. */
export interface ChangeAhead extends Pick<Task, "key" | "name"> {
  /** It conflicted too, and its turn came first. Otherwise it merges cleanly as it is. */
  hadConflict: boolean;
}

/** All that routing knows of one task. */
export interface Situation extends GitFacts {
  task: Task;
  progress: Progress;
  health: TargetHealth;
  reversal?: ReversalFacts;
  ahead?: ChangeAhead;
  /** Ralph's merge gave another tree than the one that it gated, and the target has not passed the gate since. */
  landedUngated: boolean;
  /** The names of the tasks in a cycle of dependencies that this one is part of. */
  cycle?: string[];
  /** Time since the change was last pushed, edited, marked ready, queued, sent to the review bot or had its checks re-run. */
  waitedMs: number;
  /** Time since the forge last knew whether the change can be merged. It works that out again whenever the target moves. */
  unclearMs: number;
  botAvailable: boolean;
  /** The target has lately moved during every gate on the tree that would land. */
  targetTooBusy: boolean;
  /** Ralph gave up on the task in this run, and nothing about it has changed since. */
  parked?: Reason;
  now: number;
}

/** A condition on an open change. Undefined where it holds, and otherwise the step that deals with it. */
export type Rule = (situation: Situation, change: Change, policy: Policy) => Step | undefined;

/**
 * The time since a request whose date is stored in the task's progress. An earlier run may have stored it by a clock that
 * was ahead, so the result is at least as long as this run has waited.
 */
export const timeSince = (at: number, { now, waitedMs }: Situation): number => Math.max(now - at, waitedMs);
