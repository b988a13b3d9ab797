/** No task spends a call or an attempt on a failure that is the target's. */
import type { Policy } from "../../model/policy.ts";
import type { Situation } from "./situation.ts";
import { type ActiveStep, advancesTask, callsAgent, type IdleStep, isActive, type Step } from "./step.ts";
import type { RedGate } from "./target/health.ts";

/** `step`, or what replaces it while the gate on the bare target is due or fails. */
export function afterTargetsGate(step: Step, situation: Situation, policy: Policy): Step {
  const { task, health, landedUngated } = situation;
  const { gate } = health;
  if (!isActive(step) || gate.state === "passed") return step;
  const isCharged = advancesTask(step) || (step.kind === "escalate" && step.cause === "gate");
  // A forge may not let a merge be pinned to the target's commit. The task stays unfinished until what landed has passed.
  const needsGate = step.kind === "finish" || step.kind === "reopen" ? landedUngated : isCharged;
  if (!needsGate) return step;
  if (gate.state === "failed") return step.reverses ? step : onRedGate(step, gate, situation, policy);

  // Work that has failed the gate since the target last passed it may have failed by the target's fault.
  const failedAt = pastOnly(gateFailedAt(situation) ?? -Infinity, situation);
  if (gate.state === "unknown" && !landedUngated && gate.lastRunAt >= failedAt) return step;
  return { kind: "blocked", why: `${task.target.name} is gated first.`, deferred: { step, by: "due-gate" } };
}

function onRedGate(step: ActiveStep, gate: RedGate, situation: Situation, policy: Policy): Step {
  const { task, progress } = situation;
  const why = `The gate fails on ${task.target.name} itself.`;
  const blocked: IdleStep = { kind: "blocked", why, deferred: { step, by: "red-gate" } };
  if (step.kind === "finish" || gate.excused.includes(task.key)) return blocked;
  // A prompt often asks for the cure, so it has all of its attempts.
  if (policy.promise !== undefined) return step.kind === "escalate" ? { kind: "excuse", why } : step;

  const candidate = gate.candidate?.key === task.key ? gate.candidate : undefined;
  const last = progress.history.at(-1);
  const missed =
    candidate !== undefined && last?.failure !== undefined && pastOnly(last.at, situation) >= candidate.since;
  if (missed || gateFailedAt(situation) !== undefined) return { kind: "excuse", why };
  return callsAgent(step) && !candidate ? blocked : step;
}

/** When the task's work last failed the gate, if that failure still counts against it. */
function gateFailedAt({ task, progress: { failedGate, history, attempts } }: Situation): number | undefined {
  if (failedGate && failedGate.head === task.change?.head) return failedGate.at ?? 0;
  const last = history.at(-1);
  return last?.failure?.cause === "gate" && attempts[last.mode] ? last.at : undefined;
}

/** A stored date in the future comes from an earlier run whose clock was ahead, so it counts as long ago. */
const pastOnly = (at: number, { now }: Situation): number => (at > now ? -Infinity : at);
