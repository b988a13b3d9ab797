import { openChange, type Task } from "../../model/task.ts";
import { isPending, type Step } from "../route/step.ts";

/** Waiting for CI and a merge takes no lane, so a task takes up to about this many times as long as it uses one. */
const TIME_OVER_LANE_TIME = 2;

/**
 * The order in which tasks get a lane. It is the backlog's, save that a chain of dependent tasks starts early once it
 * would otherwise still be running, by itself, after all other work has ended.
 */
export function startOrder<Each extends { task: Task; step: Step }>(
  backlog: readonly Each[],
  lanes: number,
): readonly Each[] {
  if (lanes === 1) return backlog;
  const left = backlog.flatMap(({ task, step }) => (isPending(step) && !openChange(task) ? task : []));
  const lengths = chainLengths(left);
  const rankOf = ({ task }: Each): number => {
    if (!task.inAnyOrder || openChange(task)) return Number.MAX_SAFE_INTEGER;
    const length = lengths.get(task.key) ?? 1;
    return length * TIME_OVER_LANE_TIME >= left.length / lanes ? length : 1;
  };
  return backlog.toSorted((one, other) => rankOf(other) - rankOf(one));
}

/** For each task, the number of tasks in the longest chain that starts with it. Tasks in a cycle never start. */
function chainLengths(tasks: readonly Task[]): Map<string, number> {
  const byKey = new Map(tasks.map((task) => [task.key, task]));
  const dependents = new Map<string, number>();
  for (const { key } of tasks.flatMap(({ dependencies }) => dependencies))
    dependents.set(key, (dependents.get(key) ?? 0) + 1);

  const lengths = new Map<string, number>();
  // A task joins this list once all that depend on it are measured.
  const ready = tasks.filter(({ key }) => !dependents.has(key));
  for (const task of ready) {
    for (const { key } of task.dependencies) {
      lengths.set(key, Math.max(lengths.get(key) ?? 1, (lengths.get(task.key) ?? 1) + 1));
      dependents.set(key, (dependents.get(key) ?? 1) - 1);
      const dependency = byKey.get(key);
      if (dependency && dependents.get(key) === 0) ready.push(dependency);
    }
  }
  return lengths;
}
