import { formatDuration, shortCommit } from "../../text/units.ts";
import { BOT_TIMEOUT, CHECKS_GRACE, CHECKS_SETTLE, type Policy } from "../../model/policy.ts";
import { type Change, isSettled } from "../../model/task.ts";
import { outOfAttempts, outOfRounds } from "./attempt-limits.ts";
import { checkNames, checkState } from "./checks.ts";
import { openFindings, overruled, standingApproval, wasReviewed } from "./verdicts.ts";
import type { Situation } from "./situation.ts";
import type { Findings, Step } from "./step.ts";

type Rule = (situation: Situation, change: Change, policy: Policy) => Step | undefined;

/** The next step for a task whose change is open. */
export function routeChange(situation: Situation, change: Change, policy: Policy): Step {
  for (const rule of [looseEnds, repairs, review, readiness, waits, people]) {
    const step = rule(situation, change, policy);
    if (step) return step;
  }
  return outOfAttempts("land", situation.progress) ?? { kind: "land", change, why: "Nothing stands in its way." };
}

const looseEnds: Rule = (situation, change, policy) => {
  const { task, progress } = situation;
  if (change.base !== task.target.name) {
    const why = `Its change goes to ${change.base}, and this run merges into ${task.target.name}.`;
    return { kind: "person", why, next: "Run Ralph for that branch, or change the base." };
  }
  if (change.flagged) return { kind: "unblock", why: "A person has resumed it." };
  if (progress.unsent) return { kind: "post", note: progress.unsent, why: `The ${progress.unsent.kind} is ready.` };
  if (progress.work?.finished) return { kind: "publish", work: progress.work, why: "The agent has finished." };
  return task.branch.head === change.head
    ? undefined
    : waitFor("GitHub to notice the last push", situation.waitedMs, policy);
};

const repairs: Rule = (situation, change, policy) => {
  const { progress, task } = situation;
  if (situation.conflicts) {
    return outOfAttempts("merge", progress) ?? { kind: "merge", why: `It conflicts with ${task.target.name}.` };
  }
  const { failed, cannotRun } = checkState(situation, change, policy);
  if (cannotRun.length > 0) {
    const next = `Approve or mend the run at ${cannotRun[0]?.url ?? change.url}. Runs that Actions' own token causes always need approval, so give Ralph another token.`;
    return { kind: "halt", why: `CI cannot run for ${task.name}: ${checkNames(cannotRun)}.`, next };
  }
  if (failed.length > 0 && progress.rerun?.head !== change.head) {
    return { kind: "rerun", change, failed, why: `Checks failed for the first time: ${checkNames(failed)}.` };
  }
  const gate = progress.failedGate?.head === change.head ? progress.failedGate.output : undefined;
  const findings: Findings = { notes: openFindings(change), checks: failed, gate };
  const why = describeFindings(findings, task.target.name);
  if (!why) return undefined;
  const onlyBot = findings.notes.every((note) => note.kind === "verdict" && note.bot);
  const kind = onlyBot && failed.length === 0 && gate === undefined ? "fix-bot" : "fix";
  return outOfRounds(change, findings, progress, policy) ?? outOfAttempts(kind, progress) ?? { kind, findings, why };
};

function describeFindings({ notes, checks, gate }: Findings, target: string): string | undefined {
  if (gate !== undefined) return `The gate fails once it is merged with ${target}.`;
  if (checks.length > 0) return `Checks failed: ${checkNames(checks)}.`;
  if (notes.some(({ kind }) => kind === "request")) return "A maintainer asked for changes.";
  return notes.length > 0 ? "The review asked for changes." : undefined;
}

const review: Rule = ({ progress, botAvailable, now }, change, policy) => {
  const trustBot = policy.review !== "comments";
  if (policy.review === "none" || standingApproval(change, { trustBot })) return undefined;
  const reviewed = wasReviewed(change);
  const why = `${shortCommit(change.head)} ${reviewed ? "needs a fresh verdict" : "has no verdict"}.`;
  if (trustBot && !reviewed) {
    const asked = progress.botAsked?.head === change.head ? progress.botAsked.at : undefined;
    if (asked === undefined && botAvailable) return { kind: "ask-bot", change, why };
    if (asked !== undefined && now - asked < BOT_TIMEOUT) return { kind: "wait", why: "Waiting for Copilot's review." };
  }
  return outOfAttempts("review", progress) ?? { kind: "review", change, why };
};

const readiness: Rule = ({ task, behind }, change) => {
  if (change.draft) return { kind: "ready", why: "Approved, and still a draft." };
  // Git merges some changes that GitHub calls conflicting.
  const mustUpdate = behind && (change.mergeability === "behind" || change.mergeability === "conflicting");
  return mustUpdate ? { kind: "update", change, why: `It must be up to date with ${task.target.name}.` } : undefined;
};

const waits: Rule = (situation, change, policy) => {
  const { waitedMs, unclearMs } = situation;
  const { pending } = checkState(situation, change, policy);
  if (change.mergeability === "queued") return waitFor("the merge queue", waitedMs, policy);
  if (pending.length > 0) return waitFor(`checks (${checkNames(pending)})`, waitedMs, policy);
  if (change.checks.length === 0 && change.expectsChecks && waitedMs < CHECKS_GRACE) {
    return waitFor("checks to start", waitedMs, policy);
  }
  if (change.checks.length > 0 && waitedMs < CHECKS_SETTLE) return { kind: "wait", why: "Waiting for further checks." };
  return isSettled(change) ? undefined : waitFor("GitHub to work out whether it can be merged", unclearMs, policy);
};

function waitFor(what: string, waitedMs: number, { checksTimeout }: Policy): Step {
  if (waitedMs < checksTimeout) return { kind: "wait", why: `Waiting for ${what}.` };
  const why = `Gave up waiting for ${what} after ${formatDuration(checksTimeout)}.`;
  return { kind: "person", why, next: "See what holds it up, then run Ralph again." };
}

const people: Rule = ({ task, protectedPaths }, change, policy) => {
  const person = (why: string, next: string): Step => ({ kind: "person", why, next });
  const byHand = change.url
    ? "Look it over and merge it yourself."
    : `Look it over, then: git merge ${task.branch.name}`;
  const disputedWith = overruled(change);
  if (change.objection) return person(change.objection, "Once that is settled, Ralph goes on.");
  if (disputedWith) return person(`The agent disputes what ${disputedWith} asked for.`, "Answer on the pull request.");
  if (!policy.merge) return person("It is ready, and merging is turned off.", byHand);
  if (protectedPaths.length > 0) return person(`It changes protected files: ${protectedPaths.join(", ")}.`, byHand);
  if (policy.needsChecks && change.checks.length === 0) {
    return person(
      "Nothing has tested it: there is no test command and no CI.",
      `Set "test" in ralph.toml. Or: ${byHand}`,
    );
  }
  if (change.mergeability === "blocked")
    return person("The branch rules block the merge.", "See its merge box on GitHub.");
  return undefined;
};
