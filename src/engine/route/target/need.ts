/** What the checks on the target can call for, and the facts that decide it. */
import type { Reason } from "../../../model/ports/source.ts";
import type { TaskMerge } from "../../../model/target.ts";
import type { Commit } from "../../../model/task.ts";
import type { CheckHistory, Result } from "./streaks.ts";

export interface CheckFacts extends CheckHistory {
  target: string;
  /** The checks that were failing when this run began, and have not passed since. */
  failingAtStart: ReadonlySet<string>;
  /** Whether a notice on an open change says that the target is red since this commit. So a hold outlasts its run. */
  noticed: (commit: Commit) => boolean;
  /** Time since this run first saw Ralph's latest merge. */
  sinceMergeMs: number;
}

export type Need =
  | { kind: "nothing" }
  | { kind: "wait"; what: string }
  | { kind: "rerun"; results: Result[] }
  | { kind: "revert"; culprit: TaskMerge; checks: string[] }
  | ({ kind: "person" } & Reason);

export const namesOf = (results: readonly Result[]): string =>
  [...new Set(results.map(({ check }) => check.name))].join(", ");

export const isRunning = ({ state }: Result): boolean => state === "pending" || state === "rerunning";

/** The re-run that these results have yet to get, or to finish. */
export function secondChance(results: Result[]): Need | undefined {
  const running = results.filter(isRunning);
  if (running.length > 0) return { kind: "wait", what: `the re-run of ${namesOf(running)}` };
  const untried = results.filter(({ retried }) => !retried);
  return untried.length > 0 ? { kind: "rerun", results: untried } : undefined;
}

export const stillCancelled = (results: Result[], { target }: CheckFacts): Need => ({
  kind: "person",
  why: `Checks on ${target} were cancelled, so Ralph cannot tell whether it is green: ${namesOf(results)}.`,
  next: "Re-run them, then run Ralph again.",
});
