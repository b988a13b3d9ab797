import { outOfAttempts, outOfRounds } from "./attempt-limits.ts";
import { checkNames, checkState } from "./checks.ts";
import { unlessTargetsFault } from "./red-checks.ts";
import type { Rule } from "./situation.ts";
import type { Findings } from "./step.ts";
import { openFindings } from "./verdicts.ts";

/** No review, maintainer, check or gate has a finding that still needs a fix. */
export const findingsAnswered: Rule = (situation, change, policy) => {
  const { progress, task } = situation;
  const { failed, cannotRun } = checkState(situation, change, policy);
  if (cannotRun[0]) {
    const { url = change.url, hint = "" } = cannotRun[0];
    const next = `Approve or mend the run at ${url}. ${hint}`.trim();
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
  const step = outOfRounds(change, findings, progress, policy) ??
    outOfAttempts(kind, progress) ?? { kind, findings, why };
  return findings.notes.length === 0 && gate === undefined ? unlessTargetsFault(step, failed, situation) : step;
};

function describeFindings({ notes, checks, gate }: Findings, target: string): string | undefined {
  if (gate !== undefined) return `The gate fails once it is merged with ${target}.`;
  if (checks.length > 0) return `Checks failed: ${checkNames(checks)}.`;
  if (notes.some(({ kind }) => kind === "request")) return "A maintainer asked for changes.";
  return notes.length > 0 ? "The review asked for changes." : undefined;
}
