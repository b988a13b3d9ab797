/** Reads from the target's history which checks fail, and since which commit. */
import { CHECKS_GRACE } from "../../../model/policy.ts";
import type { TargetCheck, TargetCommit } from "../../../model/target.ts";
import type { Commit } from "../../../model/task.ts";

/** A run of a check that Ralph asked CI to replace. `started` is false where CI would not. */
export interface Rerun {
  commit: Commit;
  name: string;
  id: string;
  at: number;
  started: boolean;
}

/** The history, newest commit first, with what this run has asked of CI. */
export interface CheckHistory {
  commits: readonly TargetCommit[];
  reruns: readonly Rerun[];
  now: number;
}

/** One check on one commit. `retried` tells whether it has had the second chance that it can get. */
export interface Result {
  at: TargetCommit;
  check: TargetCheck;
  state: TargetCheck["state"] | "rerunning";
  retried: boolean;
}

/** A check whose latest result is a failure. */
export interface Streak {
  name: string;
  /** The oldest failure since the last pass. */
  first: Result;
  passedBefore: boolean;
  /** One of its failures is final, as opposed to being re-run. */
  hasFailed: boolean;
  /** The commits that may have broken it, newest first: that of `first`, and earlier ones on which it has no result. */
  suspects: TargetCommit[];
}

const WORST_FIRST: readonly Result["state"][] = ["failed", "rerunning", "pending", "cancelled", "passed"];

export const isDecided = ({ state }: Pick<Result, "state">): boolean => state === "passed" || state === "failed";

const isRed = ({ state }: Result): boolean => state === "failed" || state === "rerunning";

export function resultOf({ reruns, now }: CheckHistory, at: TargetCommit, check: TargetCheck): Result {
  const rerun = reruns.findLast(({ commit, name }) => commit === at.commit && name === check.name);
  // A run that is being replaced goes on showing as it ended until its successor registers.
  const isReplaced = rerun?.started && rerun.id === check.id && now - rerun.at < CHECKS_GRACE;
  const retried = check.retried || rerun !== undefined;
  const wasCancelled = check.state === "cancelled" && isReplaced;
  const isRerunning = check.state === "pending" ? retried : check.state === "failed" && isReplaced;
  return { at, check, retried, state: wasCancelled ? "pending" : isRerunning ? "rerunning" : check.state };
}

/** The results of a check, newest first. Where two checks on a commit share the name, the worse one counts. */
export function resultsOf(history: CheckHistory, name: string): Result[] {
  const rank = ({ state }: Result): number => WORST_FIRST.indexOf(state);
  return history.commits.flatMap((at) => {
    const results = at.checks.filter((check) => check.name === name).map((check) => resultOf(history, at, check));
    return results.sort((one, other) => rank(one) - rank(other)).slice(0, 1);
  });
}

export function findStreaks(history: CheckHistory): Streak[] {
  const { commits } = history;
  const names = new Set(commits.flatMap(({ checks }) => checks.map(({ name }) => name)));
  return [...names].flatMap((name) => {
    const results = resultsOf(history, name);
    const pass = results.find(({ state }) => state === "passed");
    const red = results.slice(0, pass && results.indexOf(pass)).filter(isRed);
    const first = red.at(-1);
    if (!first) return [];
    const untested = pass ? commits.slice(commits.indexOf(first.at) + 1, commits.indexOf(pass.at)) : [];
    return {
      name,
      first,
      passedBefore: pass !== undefined,
      hasFailed: red.some(({ state }) => state === "failed"),
      suspects: [first.at, ...untested.filter((commit) => !wasLeftOut(commit))],
    };
  });
}

/** Whether a commit without a result for some check has none because CI is set not to run that check there. */
const wasLeftOut = ({ checks, exempt }: TargetCommit): boolean =>
  checks.length > 0 ? checks.every(isDecided) : exempt;
