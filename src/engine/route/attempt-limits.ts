import { count } from "../../text/units.ts";
import { MAX_ATTEMPTS, MAX_STALLED_ROUNDS, type Policy } from "../../model/policy.ts";
import type { Activity, Cause, Progress } from "../../model/progress.ts";
import type { Change } from "../../model/task.ts";
import { fixRounds } from "./verdicts.ts";
import type { Findings, ActiveStep } from "./step.ts";

const GOALS: Record<Activity, string> = {
  implement: "implement it",
  plan: "plan the next round",
  review: "get a verdict",
  fix: "fix the findings",
  "fix-bot": "fix Copilot's findings",
  merge: "resolve the conflicts",
  land: "get it through the merge queue",
};

/** The escalation that is due once an activity has had its attempts. */
export function outOfAttempts(activity: Activity, { attempts, history }: Progress): ActiveStep | undefined {
  if ((attempts[activity] ?? 0) < MAX_ATTEMPTS) return undefined;
  const failure = history.findLast(({ mode }) => mode === activity)?.failure;
  const last = failure?.cause === "no-change" ? " The last changed nothing." : "";
  const why = `${count(MAX_ATTEMPTS, "attempt")} to ${GOALS[activity]} failed.${last}`;
  return { kind: "escalate", why, details: failure?.text ?? "", cause: failure?.cause };
}

/** The escalation that is due once fixing has gone on too long, or gets nowhere. */
export function outOfRounds(
  change: Change,
  findings: Findings,
  progress: Progress,
  policy: Policy,
): ActiveStep | undefined {
  const rounds = fixRounds(change, progress.forgiven);
  const stalled = rounds.length - 1 - rounds.findLastIndex(({ changed }) => changed);
  if (rounds.length < policy.maxFixRounds && stalled < MAX_STALLED_ROUNDS) return undefined;
  const why =
    stalled >= MAX_STALLED_ROUNDS
      ? `${count(stalled, "fix round")} in a row changed nothing, and findings remain.`
      : `Findings remain after ${count(rounds.length, "fix round")}.`;
  const details = [
    ...findings.notes.map(({ text }) => text),
    ...findings.checks.map(({ name, url }) => `The check "${name}" fails.${url ? ` See ${url}` : ""}`),
    ...(findings.gate === undefined ? [] : [findings.gate]),
  ];
  return { kind: "escalate", why, details: details.join("\n\n"), cause: causeOf(findings) };
}

function causeOf({ gate, checks }: Findings): Cause {
  if (gate !== undefined) return "gate";
  return checks.length > 0 ? "checks" : "review";
}
