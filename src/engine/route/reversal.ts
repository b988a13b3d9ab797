/** Routes the reverting of a task's merge, and what becomes of the task afterwards. No agent works on a revert. */
import { MAX_REVERTS, type Policy } from "../../model/policy.ts";
import { describeReversal, isCulprit, isRequested, reasonForReversal, type Reversal } from "../../model/target.ts";
import { type Change, closedNoteId, hasNote, openChange, publishedHead, type Task } from "../../model/task.ts";
import { routeChange } from "./change.ts";
import type { Situation } from "./situation.ts";
import { callsAgent, forPerson, isActive, type Step } from "./step.ts";
import type { TargetHealth } from "./target/health.ts";

/** The id of the note on a merged revert which says that its task has been reopened. */
export const REOPENED = "reopened";

/** The revert after which the task has yet to be done again. */
export function standingRevert({ change }: Task): Reversal | undefined {
  const reversal = change?.basis?.reversal;
  return change?.state === (reversal?.kind === "revert" ? "merged" : "closed") ? reversal : undefined;
}

/** The reversal that the task's open change makes, or that its next change should make. */
export function currentReversal(task: Task, { order, verdicts }: TargetHealth): Reversal | undefined {
  const open = openChange(task);
  if (open) return open.basis?.reversal;
  const reverted = standingRevert(task);
  if (!reverted) return order?.key === task.key ? order.reversal : undefined;
  const isInnocent = reverted.kind === "revert" && verdicts[reverted.cause.commit] === "innocent";
  return isInnocent ? { ...reverted, kind: "restore" } : undefined;
}

/** The next step of a revert of the task's merge, from its start until the task is open again. */
export function reverting(situation: Situation, policy: Policy): Step | undefined {
  const { task, health, progress, parked } = situation;
  const { change, hold } = task;
  if (change?.state === "merged" && change.basis?.reversal?.kind === "revert") {
    return parked ? undefined : afterRevert(situation, change, change.basis.reversal);
  }
  const reversal = currentReversal(task, health);
  // A merge is finished before it is reverted, so that no later step takes the task for done.
  const isUnfinished = change?.state === "merged" && (!task.closed || progress.landing !== undefined);
  if (reversal?.kind !== "revert" || isUnfinished) return undefined;

  const open = openChange(task);
  const isNeeded = isRequested(reversal) || health.regressions.some(({ commit }) => commit === reversal.cause.commit);
  if (parked) return { kind: "person", ...parked };
  if (open && !isNeeded) return { kind: "withdraw", reverses: true, why: `${task.target.name} is green without it.` };
  if (progress.escalation) return { kind: "escalate", ...progress.escalation };
  if (hold?.kind === "answered") return { kind: "unblock", reverses: true, why: hold.why };
  if (hold) return forPerson(hold.why, hold.next ?? "Revert it yourself.");
  if (!open) return startRevert(situation, reversal);
  if (health.order?.key === task.key || isRequested(reversal)) return routeReversal(situation, open, policy);
  const { need } = health;
  return { kind: "blocked", why: need.kind === "person" ? need.why : `Its revert waits for ${task.target.name}.` };
}

function startRevert({ task, reversal: facts }: Situation, reversal: Reversal): Step {
  const { change, branch } = task;
  if (change?.state === "closed" && change.basis?.reversal?.commit === reversal.commit && !isRequested(reversal)) {
    return forPerson("Its revert was closed without being merged.", `Reopen that, or mend ${task.target.name}.`);
  }
  if (facts?.conflicts) return forPerson(`Its revert conflicts with ${task.target.name}.`, "Revert it yourself.");
  if (publishedHead(task) && !facts?.exact) {
    return forPerson(`Its revert needs the branch ${branch.name}, which holds other work.`, "Rename or delete it.");
  }
  return { kind: "reverse", reverses: true, reversal, why: reasonForReversal(reversal, task.target.name) };
}

/** An open revert or restore lands like any change. It needs no review, since git shows that it does nothing else. */
export function routeReversal(situation: Situation, change: Change, policy: Policy): Step {
  const { task, progress, reversal: facts, behind } = situation;
  const what = `Its ${change.basis?.reversal?.kind}`;
  const byHand = change.url
    ? "Mend and merge it yourself, or close it."
    : `Mend ${task.branch.name} and merge it, or delete it.`;
  if (facts?.conflicts) return forPerson(`${what} conflicts with ${task.target.name}.`, byHand);
  if (!facts?.exact) return forPerson(`${what} now holds other changes too.`, byHand);

  // No fix will follow a failed gate, so the gate gets another try whenever the target has moved.
  const failedGate = progress.failedGate?.target === task.target.head ? progress.failedGate : undefined;
  const notes = change.notes.filter(({ kind }) => kind !== "verdict");
  const unreviewed = { ...change, notes };
  const step = routeChange({ ...situation, progress: { ...progress, failedGate } }, unreviewed, {
    ...policy,
    review: "none",
    maxFixRounds: Infinity,
  });
  if (!callsAgent(step)) return isActive(step) ? { ...step, reverses: true } : step;
  if (behind && !failedGate && change.checks.some(({ state }) => state === "failed")) {
    return { kind: "update", reverses: true, change, why: `Its checks ran without the latest ${task.target.name}.` };
  }
  return forPerson(`${what} cannot land. ${step.why}`, byHand);
}

function afterRevert({ task, progress, health }: Situation, change: Change, reversal: Reversal): Step | undefined {
  if (!hasNote(change, REOPENED) || progress.landing !== undefined) {
    return { kind: "reopen", reverses: true, change, reversal, why: `Reverted on ${change.base}.` };
  }
  if (task.closed) return { kind: "done", why: "Closed." };
  const { cause } = reversal;
  const verdict = health.verdicts[cause.commit];
  const isUnderWay = health.need.kind !== "person" && health.regressions.some(({ commit }) => commit === cause.commit);
  if (verdict === "pending" || (!verdict && isUnderWay)) {
    return {
      kind: "blocked",
      why: `Reverted. The checks on ${change.base} will show whether ${cause.name} broke them.`,
    };
  }

  const id = closedNoteId(change.number);
  if (verdict === "innocent" || hasNote(change, id) || progress.escalation) return undefined;
  const details = `${describeReversal(reversal, change.base)} Once it is resumed, Ralph goes on from the reverted work.`;
  if (isRequested(reversal)) return { kind: "escalate", id, why: "It was reverted on request.", details };
  if (!isCulprit(reversal) || timesBlamed(task) < MAX_REVERTS) return undefined;
  return { kind: "escalate", id, why: `It broke ${change.base} again, and was reverted again.`, details };
}

/** The reverts of the task for its own fault. One that was followed by a restore was a mistake. */
const timesBlamed = ({ merges = [] }: Task): number =>
  merges.filter(
    ({ reversal }, index) =>
      reversal?.kind === "revert" &&
      isCulprit(reversal) &&
      !isRequested(reversal) &&
      merges[index + 1]?.reversal?.kind !== "restore",
  ).length;

/** For a reverted task that nothing holds: brings its work back, to the target if it was innocent, or else to the agent. */
export function bringBack({ task, progress, health, reversal: facts }: Situation): Step | undefined {
  const reverted = standingRevert(task);
  if (!reverted || progress.work) return undefined;
  const restore = currentReversal(task, health);
  if (restore && !facts?.conflicts && (!publishedHead(task) || facts?.exact)) {
    return { kind: "reverse", reverses: true, reversal: restore, why: reasonForReversal(restore, task.target.name) };
  }
  return publishedHead(task)
    ? undefined
    : { kind: "redo", reversal: reverted, why: "It goes on from its reverted work." };
}
