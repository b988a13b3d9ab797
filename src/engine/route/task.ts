import { count } from "../../text/units.ts";
import { MAX_ROUNDS, type Policy } from "../../model/policy.ts";
import type { Progress } from "../../model/progress.ts";
import { isRevert } from "../../model/target.ts";
import { closedNoteId, type Dependency, hasNote, openChange, type Task } from "../../model/task.ts";
import { outOfAttempts } from "./attempt-limits.ts";
import { routeChange } from "./change.ts";
import { keepWorkWhole } from "./merge-facts/whole.ts";
import { afterTargetsGate } from "./red-gate.ts";
import { bringBack, reverting, routeReversal, standingRevert } from "./reversal.ts";
import type { Situation } from "./situation.ts";
import { forPerson, isPending, type Step } from "./step.ts";
import { waitFor } from "./wait.ts";

/** The next step for one task, with its reason. The first rule that has an answer wins. */
export function routeTask(situation: Situation, policy: Policy): Step {
  return afterTargetsGate(ownStep(situation, policy), situation, policy);
}

function ownStep(situation: Situation, policy: Policy): Step {
  const change = openChange(situation.task);
  const step =
    reverting(situation, policy) ??
    ended(situation) ??
    held(situation) ??
    closedByPerson(situation) ??
    (change?.basis?.reversal ? routeReversal(situation, change, policy) : bringBack(situation)) ??
    keepWorkWhole(situation) ??
    (change ? routeChange(situation, change, policy) : unpublished(situation, policy));
  if (change?.mergeability !== "queued" || situation.parked) return step;
  // A person who queues a change has decided on it. One that Ralph queued would merge by itself, so it must come out.
  if (situation.progress.landing !== undefined && step.kind !== "land" && step.kind !== "wait")
    return { kind: "dequeue", why: step.why };
  return isPending(step) ? waitFor("the merge queue", situation.waitedMs, policy) : step;
}

function ended({ task, progress, parked }: Situation): Step | undefined {
  const { change, branch, closed } = task;
  if (closed && change?.state === "open" && change.basis?.reversal)
    return { kind: "withdraw", why: "The task is closed." };
  if (change?.state !== "merged" || standingRevert(task)) return closed ? { kind: "done", why: "Closed." } : undefined;
  // A branch that someone has added to since the merge is left alone.
  const untidy = !closed || branch.head === change.head || progress.landing !== undefined;
  if (untidy && !parked) return { kind: "finish", change, why: `Merged into ${change.base}.` };
  return closed ? { kind: "done", why: `Merged into ${change.base}.` } : undefined;
}

function held({ task, progress, health, cycle, parked }: Situation): Step | undefined {
  const { hold, dependencies, target } = task;
  if (hold?.kind === "ignored") return hold;
  if (parked) return { kind: "person", ...parked };
  // A crash can cut an escalation off after it has placed its hold, so it is finished before the hold is obeyed.
  if (progress.escalation) return { kind: "escalate", ...progress.escalation };
  if (hold?.kind === "person") return hold;
  if (hold?.kind === "answered") return { kind: "unblock", why: hold.why };

  const named = (state: Dependency["state"]): string =>
    dependencies.flatMap((dependency) => (dependency.state === state ? [dependency.name] : [])).join(", ");
  const [dropped, elsewhere, open] = [named("dropped"), named("elsewhere"), named("open")];
  if (cycle) return forPerson(`${cycle.join(", ")} depend on each other.`, "Remove one of the dependencies.");
  if (dropped) {
    const why = `Depends on ${dropped}, which was closed as not planned or cannot be found.`;
    return forPerson(why, "Remove the dependency, or reopen it.");
  }
  if (elsewhere) {
    const why = `Depends on ${elsewhere}, whose work is not in ${target.name}.`;
    return forPerson(why, `Merge that work into ${target.name}.`);
  }
  if (open) return { kind: "blocked", why: `Depends on ${open}.` };
  const reverted = dependencies.find(({ key }) => health.reverting.includes(key));
  if (reverted) return { kind: "blocked", why: `Depends on ${reverted.name}, which is being reverted.` };
  if (!hold) return undefined;
  // Work starts only once the dependencies are met, so a mark on a task that has started is not about them.
  const hasStarted = progress.basis !== undefined || openChange(task) !== undefined;
  return dependencies.length > 0 && !hasStarted
    ? { kind: "unblock", why: "Its dependencies are met." }
    : { ...hold, kind: "person" };
}

function closedByPerson({ task: { change } }: Situation): Step | undefined {
  if (change?.state !== "closed" || isRevert(change.basis)) return undefined;
  const id = closedNoteId(change.number);
  if (hasNote(change, id)) return undefined;
  const details = "Once it is unblocked, Ralph starts afresh, with the discussion there as context.";
  return { kind: "escalate", id, why: "Its pull request was closed without being merged.", details };
}

function unpublished({ task, progress }: Situation, policy: Policy): Step {
  const { work, rounds, plan } = progress;
  if (work?.finished) return { kind: "publish", work, why: "The agent has finished." };
  if (policy.promise === undefined && rounds >= MAX_ROUNDS) {
    const why = `It is unfinished after ${count(rounds, "call")}, and may be too large for one task.`;
    return { kind: "escalate", why, details: work?.summary ?? "" };
  }
  if (plan === undefined && rounds < (policy.plannedRounds ?? 0)) {
    return outOfAttempts("plan", progress) ?? { kind: "plan", why: `Round ${rounds + 1} starts with a plan.` };
  }
  return outOfAttempts("implement", progress) ?? { kind: "implement", why: whyImplement(task, progress) };
}

function whyImplement({ branch }: Task, { work, history }: Progress): string {
  const failure = history.at(-1)?.failure;
  if (failure?.cause === "blocked") return "It was resumed after the agent's question.";
  if (failure) return "The last attempt failed.";
  return work ? `There is unfinished work on ${branch.name}.` : "Not started.";
}
