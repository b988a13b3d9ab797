/** The branch that a run merges into is observed and routed like a task. */
import type { Commit, Task } from "../../../model/task.ts";
import { callsAgent, isUnderWay, type Step } from "../step.ts";
import type { RedGate } from "./health.ts";

/** All that routing knows of the target. */
export interface TargetSituation {
  name: string;
  /** In the order of work. */
  tasks: readonly { task: Task; step: Step }[];
  /** Set while the last gate on the bare target has failed. */
  redGate?: RedGate;
}

export type ActiveTargetStep = { why: string } & (
  | { kind: "gate"; head: Commit }
  /** Lets one task call an agent although the gate fails. */
  | { kind: "choose-cure"; key: string; among: string[] }
);

export type IdleTargetStep =
  | { kind: "done"; why: string }
  /** The target fails the gate, and a task waits for that to end. */
  | { kind: "halt"; why: string; next: string; output: string };

export type TargetStep = ActiveTargetStep | IdleTargetStep;

export const isActiveOnTarget = (step: TargetStep): step is ActiveTargetStep =>
  step.kind === "gate" || step.kind === "choose-cure";

export function routeTarget(situation: TargetSituation): TargetStep {
  return routeGate(situation) ?? { kind: "done", why: "It needs nothing." };
}

function routeGate({ name, tasks, redGate }: TargetSituation): TargetStep | undefined {
  const deferred = tasks.flatMap(({ task, step }) =>
    step.kind === "blocked" && step.deferred ? { task, ...step.deferred } : [],
  );
  const first = deferred.find(({ by }) => by === "due-gate");
  if (first) return { kind: "gate", head: first.task.target.head, why: `${name} has not passed the gate as it is.` };
  if (deferred.length === 0 || !redGate) return undefined;

  const { candidate, excused, passedOver, output } = redGate;
  const isTrying = tasks.some(({ task, step }) => task.key === candidate?.key && isUnderWay(step));
  // A task that is filed or resumed while a watching run waits may be the cure, so it gets a call of its own.
  const tried = new Set([...excused, ...passedOver]);
  const key = deferred.find(({ task, step }) => callsAgent(step) && !tried.has(task.key))?.task.key;
  if (key !== undefined && !isTrying) {
    const among = tasks.flatMap(({ task }) => (task.hold ? [] : task.key));
    return { kind: "choose-cure", key, among, why: "The first task may be the cure." };
  }

  const merged = deferred.find(({ step }) => step.kind === "finish")?.task.name;
  const why = merged
    ? `${name} moved just as ${merged} was merged, and now fails the gate.`
    : `The gate fails on ${name} itself.`;
  return { kind: "halt", why, next: `Mend ${name}. No task has been charged for it.`, output };
}
