import { CHECKS_GRACE, CHECKS_SETTLE } from "../../../model/policy.ts";
import type { TargetCommit } from "../../../model/target.ts";
import { type CheckFacts, isRunning, namesOf, type Need, secondChance, stillCancelled } from "./need.ts";
import { isDecided, type Result, resultOf, resultsOf, type Streak } from "./streaks.ts";

/** What stands between a target without a regression and a run's end. */
export function needOfLastMerge(facts: CheckFacts, neverPassed: Streak[]): Need {
  const { commits, target, sinceMergeMs } = facts;
  const last = commits.find(({ merge }) => merge);
  if (!last) return { kind: "nothing" };
  const on = (commit: TargetCommit): Result[] => commit.checks.map((check) => resultOf(facts, commit, check));
  // A later commit's result stands for an earlier one's, whose run may have been cancelled in its favour.
  const isOpen = ({ at, check }: Result): boolean =>
    !resultsOf({ ...facts, commits: commits.slice(0, commits.indexOf(at)) }, check.name).some(isDecided);
  const lacksResult = last.checks.length > 0 ? on(last).some(({ state }) => state === "cancelled") : !last.exempt;
  const later = lacksResult ? commits.slice(0, commits.indexOf(last)) : [];
  const followed = commits.filter((commit) => commit.merge ?? later.includes(commit));

  const running = followed.flatMap(on).filter((result) => isRunning(result) && isOpen(result));
  if (running.length > 0) return { kind: "wait", what: `checks on ${target} (${namesOf(running)})` };
  const uncertain = followed.flatMap(({ uncertainChecks }) => uncertainChecks).join(", ");
  if (uncertain && sinceMergeMs < CHECKS_GRACE) return { kind: "wait", what: `${uncertain} to start on ${target}` };
  if (last.checks.length > 0 && sinceMergeMs < CHECKS_SETTLE)
    return { kind: "wait", what: `further checks on ${target}` };

  const newest = [...later, last].find(({ checks }) => checks.length > 0);
  const cancelled = newest ? on(newest).filter(({ state }) => state === "cancelled") : [];
  if (cancelled.length > 0) return secondChance(cancelled) ?? stillCancelled(cancelled, facts);
  if (neverPassed.length === 0) return { kind: "nothing" };
  const failed = neverPassed.map(({ first }) => first);
  const why = `Checks that have no earlier result fail on ${target} since Ralph's merge: ${namesOf(failed)}.`;
  return secondChance(failed) ?? { kind: "person", why, next: `Mend ${target}, or add the check to ignore_checks.` };
}
