/** What failing checks on the target mean for a task's change. */
import { type Change, type Check, hasNote } from "../../model/task.ts";
import { checkNames } from "./checks.ts";
import type { Rule, Situation } from "./situation.ts";
import type { ActiveStep, Step } from "./step.ts";
import { redNoteId } from "./target/health.ts";
import { fixRounds } from "./verdicts.ts";

/** No check on the target has gone from passing to failing. A revert, a restore or a cure may land all the same. */
export const targetNotRed: Rule = (situation, change) => {
  const { task, health } = situation;
  const { regressions, need } = health;
  const [first] = regressions;
  if (!first || change.basis?.reversal) return undefined;
  const why = `Checks fail on ${task.target.name}: ${regressions.flatMap(({ checks }) => checks).join(", ")}.`;
  if (need.kind === "wait" || need.kind === "rerun") return { kind: "wait", why };
  if (need.kind !== "person") return { kind: "blocked", why };
  if (isCure(situation, change)) return undefined;
  const id = redNoteId(first.commit);
  if (hasNote(change, id) || change.mergeability === "queued") return { kind: "blocked", why };
  return { kind: "post", note: { kind: "notice", id, text: `This is ready to merge. ${need.why} ${need.next}` }, why };
};

/**
 * The change holds the red target, and passes the very checks that fail there. A check may do more on the target than on
 * a change, so once a merge has left the target red, no other is believed.
 */
function isCure({ health, behind }: Situation, change: Change): boolean {
  const passes = (wanted: string): boolean =>
    change.checks.some(({ name, state }) => name === wanted && state === "passed");
  return !behind && health.regressions.every(({ checks, builtOn }) => !builtOn && checks.every(passes));
}

/** What replaces `step` where the change only fails checks that the target fails too. It is not charged for those. */
export function unlessTargetsFault(
  step: ActiveStep,
  failed: readonly Check[],
  { task, health, progress }: Situation,
): Step {
  const { regressions, failingAlready, need } = health;
  const onTarget = [...failingAlready, ...regressions.flatMap(({ checks }) => checks)];
  const { change } = task;
  if (!change || change.basis?.reversal || !failed.every(({ name }) => onTarget.includes(name))) return step;
  const why = `Checks fail on ${task.target.name} itself: ${checkNames(failed)}.`;
  if (regressions.length > 0 && need.kind !== "person") return { kind: "blocked", why };
  // The change may be meant as the cure, so it gets one fix.
  const isFirstFix = step.kind === "fix" && fixRounds(change, progress.forgiven).length === 0;
  return isFirstFix ? step : { kind: "blocked", why, deferred: { step, by: "red-checks" } };
}
