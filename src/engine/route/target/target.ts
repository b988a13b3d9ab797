/** The branch that a run merges into is observed and routed like a task. */
import type { Commit, Task } from "../../../model/task.ts";
import { checkNames } from "../checks.ts";
import { callsAgent, isPending, isUnderWay, type Step } from "../step.ts";
import type { ChecksHealth, RedGate } from "./health.ts";
import type { Result } from "./streaks.ts";

/** All that routing knows of the target. */
export interface TargetSituation {
  name: string;
  /** In the order of work. */
  tasks: readonly { task: Task; step: Step }[];
  /** Set while the last gate on the bare target has failed. */
  redGate?: RedGate;
  checks: ChecksHealth;
}

export type ActiveTargetStep = { why: string } & (
  | { kind: "gate"; head: Commit }
  /** Lets one task call an agent although the gate fails. */
  | { kind: "choose-cure"; key: string; among: string[] }
  | { kind: "rerun"; results: Result[] }
);

export type IdleTargetStep =
  /** `wait` ends by itself, and `blocked` when a task has got further. */
  | { kind: "done" | "wait" | "blocked"; why: string }
  | { kind: "person"; why: string; next: string }
  /** The target fails the gate or a check, and no task can get past that. */
  | { kind: "halt"; why: string; next: string; output: string };

export type TargetStep = ActiveTargetStep | IdleTargetStep;

export const isActiveOnTarget = (step: TargetStep): step is ActiveTargetStep =>
  step.kind === "gate" || step.kind === "choose-cure" || step.kind === "rerun";

export function routeTarget(situation: TargetSituation): TargetStep {
  const [gate, checks] = [routeGate(situation), routeChecks(situation)];
  if (gate && isActiveOnTarget(gate)) return gate;
  if (checks.kind !== "done" && checks.kind !== "person") return checks;
  return gate ?? (checks.kind === "done" ? sharedFailure(situation) : undefined) ?? checks;
}

function routeChecks({ name, tasks, checks: { need, order } }: TargetSituation): TargetStep {
  switch (need.kind) {
    case "nothing":
      return { kind: "done", why: "Nothing that Ralph merged has broken it." };
    case "wait":
      return { kind: "wait", why: `Waiting for ${need.what}.` };
    case "rerun": {
      const names = checkNames(need.results.map(({ check }) => check));
      return { ...need, why: `Checks on ${name} did not pass, and get a second try: ${names}.` };
    }
    case "person":
      return need;
    case "revert": {
      const fails = `Checks fail on ${name} since ${need.culprit.name} was merged: ${need.checks.join(", ")}.`;
      const { task, step } = tasks.find((each) => each.task.key === order?.key) ?? {};
      const isGated = step?.kind === "blocked" && step.deferred?.by === "due-gate";
      if (!task || !step || isGated || !isPending(step) || (isUnderWay(step) && !callsAgent(step))) {
        return { kind: "blocked", why: `${fails} Ralph reverts ${order?.name}.` };
      }
      const next = step.kind === "person" && step.next ? step.next : `Mend ${name}.`;
      return { kind: "person", why: `${fails} Ralph cannot revert ${task.name}. ${step.why}`, next };
    }
  }
}

/** A task cannot pass a check, and neither can the target without it. */
function sharedFailure({ name, tasks }: TargetSituation): TargetStep | undefined {
  const why = tasks.find(({ step }) => step.kind === "blocked" && step.deferred?.by === "red-checks")?.step.why;
  return why === undefined ? undefined : { kind: "halt", why, next: mend(name), output: "" };
}

const mend = (name: string): string => `Mend ${name}. No task has been charged for it.`;

function routeGate({ name, tasks, redGate }: TargetSituation): TargetStep | undefined {
  const deferred = tasks.flatMap(({ task, step }) =>
    step.kind === "blocked" && step.deferred && step.deferred.by !== "red-checks" ? { task, ...step.deferred } : [],
  );
  const first = deferred.find(({ by }) => by === "due-gate");
  if (first) return { kind: "gate", head: first.task.target.head, why: `${name} has not passed the gate as it is.` };
  if (deferred.length === 0 || !redGate) return undefined;

  const { candidate, excused, passedOver, output } = redGate;
  const isTrying = tasks.some(({ task, step }) => task.key === candidate?.key && isUnderWay(step));
  // A task that is filed or resumed while a watching run waits may be the cure, so it gets a call of its own.
  const tried = new Set([...excused, ...passedOver]);
  const key = deferred.find(({ task, step }) => callsAgent(step) && !tried.has(task.key))?.task.key;
  if (isTrying) return { kind: "blocked", why: `The gate fails on ${name} itself, and one task may be the cure.` };
  if (key !== undefined) {
    const among = tasks.flatMap(({ task }) => (task.hold ? [] : task.key));
    return { kind: "choose-cure", key, among, why: "The first task may be the cure." };
  }

  const merged = deferred.find(({ step }) => step.kind === "finish")?.task.name;
  const why = merged
    ? `${name} moved just as ${merged} was merged, and now fails the gate.`
    : `The gate fails on ${name} itself.`;
  return { kind: "halt", why, next: mend(name), output };
}
