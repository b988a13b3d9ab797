/** A change is whole when it undoes nothing that a person did, on its branch or on the target. */
import { openChange, publishedHead } from "../../../model/task.ts";
import { outOfAttempts } from "../attempt-limits.ts";
import type { Rule, Situation } from "../situation.ts";
import type { Step } from "../step.ts";
import { isResponse } from "../verdicts.ts";

/** The change merges cleanly, and brings back nothing that was removed from the target. */
export const whole: Rule = (situation, change, policy) => {
  const { task, progress, conflicts, removedFromTarget } = situation;
  // Where the branch holds removed commits, `keepWorkWhole` has rebased it, and that work needs the agent.
  if (!conflicts && !removedFromTarget.branch) return undefined;
  const why = `It conflicts with ${task.target.name}.`;
  return outOfAttempts("merge", progress) ?? nextToLand(situation, change, policy) ?? { kind: "merge", why };
};

/** A resolution is paid for again if another change to the same files lands first, so it waits for that change. */
const nextToLand: Rule = ({ task, progress, ahead, waitedMs }, _change, policy) => {
  const hasBegun = progress.work !== undefined || (progress.attempts.merge ?? 0) > 0;
  // New changes that merge cleanly could keep coming, so they go first only for a time.
  if (!ahead || hasBegun || (!ahead.hadConflict && waitedMs >= policy.checksTimeout)) return undefined;
  const why = `It conflicts with ${task.target.name}, and is resolved after ${ahead.name}, which edits the same files.`;
  return { kind: "blocked", why, after: ahead.key };
};

/** Before any work is pushed or built on: the step that keeps it from undoing or repeating what others did. */
export function keepWorkWhole(situation: Situation): Step | undefined {
  const { task, progress, workDiscarded, workPredatesMerge, removedFromTarget } = situation;
  const shelve = (because: string): Step => ({ kind: "shelve", because, why: `Its work is set aside: ${because}.` });
  if (workDiscarded) return shelve(`a person has rewritten or deleted ${task.branch.name}`);
  if (workPredatesMerge) return shelve("the task has been merged and reverted since");
  if (wasFixedMeanwhile(situation)) return shelve("another runner has answered the same findings");
  // Merging that push into work that is already rebased would bring the removed commits back.
  if (
    progress.work &&
    removedFromTarget.branch &&
    !removedFromTarget.work &&
    progress.work.onto !== publishedHead(task)
  ) {
    return shelve(`a person pushed to ${task.branch.name} while it was being rebased`);
  }

  const tip = progress.work?.commit ?? publishedHead(task);
  const fork = progress.work ? removedFromTarget.work : removedFromTarget.branch;
  if (!tip || !fork || (openChange(task)?.base ?? task.target.name) !== task.target.name) return undefined;
  return { kind: "rebase", tip, fork, why: `It holds commits that were removed from ${task.target.name}.` };
}

/** A runner forgets its work before it posts the answer, so any answer that is there beside the work is another's. */
function wasFixedMeanwhile({ task, progress: { work } }: Situation): boolean {
  const responses = openChange(task)?.notes.filter(isResponse) ?? [];
  const isAnswered = (id: string): boolean => responses.some(({ answers }) => answers.includes(id));
  return work !== undefined && (responses.length > (work.round ?? Infinity) || work.answers.some(isAnswered));
}
