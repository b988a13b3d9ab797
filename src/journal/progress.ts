import type { TaskView } from "../events.ts";
import type { RunState, StepRecord, TaskState } from "./state.ts";

/** This run's work, sorted by what has become of it. */
export interface TaskGroups {
  tasks: Record<Exclude<TaskView["state"], "ignored">, TaskState[]>;
  /** These two also count the tasks that a long run has forgotten. */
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

/** What its escalation adds to the reason that a task gives, which may quote it already. */
export const escalationDetails = ({ view, escalation }: TaskState): string | undefined =>
  escalation && !view.why.includes(escalation.slice(0, 60)) ? escalation : undefined;

/** Steps outside the lanes come last. */
export const byLane = (steps: readonly StepRecord[]): StepRecord[] =>
  steps.toSorted((a, b) => (a.lane ?? Number.MAX_VALUE) - (b.lane ?? Number.MAX_VALUE));

/** Work on a feature branch as a whole has a key and no name. */
export const taskName = (state: RunState, key: string): string => state.tasks.get(key)?.view.name ?? key;
