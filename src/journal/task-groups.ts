import type { TaskView } from "../events.ts";
import { oneLine } from "../text/bound.ts";
import type { RunState, StepRecord, TaskState } from "./state.ts";

/** A run's tasks, grouped by state. Tasks that are ignored, or were done before the run, are left out. */
export interface TaskGroups {
  tasks: Record<Exclude<TaskView["state"], "ignored">, TaskState[]>;
  /** `done` and `total` also count the finished tasks that a long run has dropped from its state. */
  done: number;
  total: number;
}

export function groupTasks(state: RunState): TaskGroups {
  const tasks: TaskGroups["tasks"] = { done: [], "needs-person": [], working: [], waiting: [], ready: [], blocked: [] };
  for (const task of state.tasks.values()) {
    if (task.view.state !== "ignored" && !task.doneBefore) tasks[task.view.state].push(task);
  }
  const { forgotten } = state.totals;
  const total = Object.values(tasks).reduce((sum, group) => sum + group.length, forgotten);
  return { tasks, done: tasks.done.length + forgotten, total };
}

/** A task's whole question, or else the details of its escalation, unless the task's `why` already quotes them. */
export const escalationDetails = ({ view, escalation }: TaskState): string | undefined =>
  view.question ?? (escalation && !view.why.includes(oneLine(escalation, Infinity)) ? escalation : undefined);

/** Whether a run ended well with no work on any task, as most runs on a timer do. */
export const wasIdle = ({ ended, totals, tasks, finished }: RunState): boolean =>
  (ended?.outcome === "complete" || ended?.outcome === "needs-person") &&
  totals.cost.calls === 0 &&
  !totals.proposal &&
  !finished.some(({ task }) => tasks.has(task));

/** Sorts steps by lane. Steps outside the lanes come last. */
export const byLane = (steps: readonly StepRecord[]): StepRecord[] =>
  steps.toSorted((a, b) => (a.lane ?? Number.MAX_VALUE) - (b.lane ?? Number.MAX_VALUE));

/** Falls back to the key, since work on a feature branch as a whole has no name. */
export const taskName = (state: RunState, key: string): string => state.tasks.get(key)?.view.name ?? key;
