/** What the checks on the target call for. All of it follows from the forge's history, so every runner agrees. */
import type { Policy } from "../../../model/policy.ts";
import { isCulprit, isRequested, isRevert, type TargetCommit } from "../../../model/target.ts";
import type { Commit } from "../../../model/task.ts";
import { shortCommit } from "../../../text/units.ts";
import { needOfLastMerge } from "./last-merge.ts";
import { type CheckFacts, isRunning, namesOf, type Need, secondChance, stillCancelled } from "./need.ts";
import { findStreaks, resultsOf, type Streak } from "./streaks.ts";

/** Checks that passed until one commit, and fail since. */
export interface Regression {
  commit: Commit;
  checks: string[];
  /** Ralph has merged something on top of that commit. */
  builtOn: boolean;
}

export interface Diagnosis {
  need: Need;
  /** While there are any, nothing lands. */
  regressions: Regression[];
  /** Checks that fail and stop nothing, since they were failing already. */
  failingAlready: string[];
  /** What the checks on its revert say of each culprit. One that they have shown to be the cause is left out. */
  verdicts: Record<Commit, "innocent" | "pending">;
}

export const NO_CHECKS: Diagnosis = { need: { kind: "nothing" }, regressions: [], failingAlready: [], verdicts: {} };

const describe = ({ commit, merge }: TargetCommit): string => shortCommit(commit) + (merge ? ` (${merge.name})` : "");

export function diagnose(facts: CheckFacts, policy: Policy): Diagnosis {
  const { commits, failingAtStart, noticed } = facts;
  const streaks = findStreaks(facts);
  const isNew = ({ name, first }: Streak): boolean => !failingAtStart.has(name) || noticed(first.at.commit);
  const regressed = streaks.filter(
    (streak) => streak.passedBefore && (isNew(streak) || streak.suspects.some(({ merge }) => merge)),
  );
  const others = streaks.filter((streak) => !regressed.includes(streak));
  const neverPassed = others.filter((streak) => isNew(streak) && streak.first.at.merge);

  const firstRed = commits.filter((commit) => regressed.some(({ first }) => first.at === commit)).reverse();
  const since = (commit: TargetCommit): Streak[] => regressed.filter(({ first }) => first.at === commit);
  const trials = commits.flatMap((commit) => trialOf(commit, facts) ?? []);
  const needs = [
    ...trials.flatMap(({ need }) => need ?? []),
    ...firstRed.map((at) => unlessBeingMended(needOfRegression(at, since(at), facts, policy), since(at), facts)),
  ];
  return {
    need: needs.find(({ kind }) => kind !== "person") ?? needs[0] ?? needOfLastMerge(facts, neverPassed),
    regressions: firstRed.map((at) => ({
      commit: at.commit,
      checks: since(at).map(({ name }) => name),
      builtOn: commits.slice(0, commits.indexOf(at)).some(({ merge }) => merge),
    })),
    failingAlready: others.filter((streak) => !neverPassed.includes(streak)).map(({ name }) => name),
    // The newest revert of a culprit decides, so it is entered last.
    verdicts: Object.fromEntries(trials.reverse().map(({ culprit, need }) => [culprit, need ? "pending" : "innocent"])),
  };
}

/** The checks on the revert of a culprit show whether it was one. Undefined once they have passed, or for other commits. */
function trialOf(revert: TargetCommit, facts: CheckFacts): { culprit: Commit; need?: Need } | undefined {
  const { reversal } = revert.merge ?? {};
  if (reversal?.kind !== "revert" || !isCulprit(reversal) || isRequested(reversal)) return undefined;
  const culprit = reversal.commit;
  const since = { ...facts, commits: facts.commits.slice(0, facts.commits.indexOf(revert) + 1) };
  const results = reversal.cause.checks.map((name) => {
    const all = resultsOf(since, name);
    return all.findLast(({ state }) => state !== "cancelled") ?? all[0];
  });
  const ended = results.flatMap((result) => (result && !isRunning(result) ? result : []));
  if (ended.length < results.length) {
    const what = `the checks on the revert of ${reversal.cause.name} (${reversal.cause.checks.join(", ")})`;
    return { culprit, need: { kind: "wait", what } };
  }
  if (ended.some(({ state }) => state === "passed")) return undefined;
  const cancelled = ended.filter(({ state }) => state === "cancelled");
  return {
    culprit,
    need: secondChance(ended) ?? (cancelled.length > 0 ? stillCancelled(cancelled, facts) : undefined),
  };
}

function needOfRegression(at: TargetCommit, streaks: Streak[], facts: CheckFacts, policy: Policy): Need {
  const { target, commits } = facts;
  const results = streaks.map(({ first }) => first);
  const checks = namesOf(results);
  const suspects = commits.filter((commit) => streaks.some((streak) => streak.suspects.includes(commit)));
  const isUndecided = suspects.slice(1).some((commit) => commit.checks.some(({ state }) => state === "pending"));
  if (isUndecided) return { kind: "wait", what: `the checks before ${describe(at)}, on which ${checks} failed` };
  const rerun = secondChance(results);
  if (rerun) return rerun;

  const fails = `Checks fail on ${target} since ${describe(at)}: ${checks}.`;
  const person = (why: string, remedy = `Mend ${target}`): Need => ({
    kind: "person",
    why,
    next: `${remedy}, or add the check to ignore_checks. Nothing lands until then.${results[0]?.check.url ? ` See ${results[0].check.url}` : ""}`,
  });
  const { merge } = at;
  if (suspects.length > 1) {
    const among = suspects.map(describe).reverse().join(", ");
    return person(
      `Checks fail on ${target}: ${checks}. Runs were cancelled or left out, so any of these may be the cause: ${among}.`,
    );
  }
  if (!merge) return person(`${fails} Ralph did not merge that commit, so it reverts nothing.`);
  if (isRevert(merge)) return person(`${fails} That commit is itself a revert.`);
  if (commits.some((commit) => commit.merge?.reversal?.commit === merge.commit)) {
    return person(`${fails} Reverting ${merge.name} did not mend that, so the cause lies elsewhere.`);
  }
  if (!policy.revert) return person(`${fails} Reverting is turned off.`, `Mend ${target}, run \`ralph revert\``);
  return { kind: "revert", culprit: merge, checks: streaks.map(({ name }) => name) };
}

/** A person is not asked while the checks still run on a newer head, since that may be the cure. */
function unlessBeingMended(need: Need, streaks: Streak[], { commits: [head], target }: CheckFacts): Need {
  const failsThere = head?.checks.some(
    ({ name, state }) => state === "failed" && streaks.some((each) => each.name === name),
  );
  const isRunningThere = head?.checks.some(({ state }) => state === "pending");
  if (need.kind !== "person" || !head || failsThere || !isRunningThere) return need;
  return { kind: "wait", what: `the checks on ${describe(head)}, which may have mended ${target}` };
}
