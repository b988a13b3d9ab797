import type { Task } from "../../model/task.ts";

/**
 * For each task in a cycle of open dependencies, the names of that cycle's members. The walk keeps its own stack, as a
 * backlog can be one chain of thousands of tasks.
 */
export function findCycles(tasks: readonly Task[]): Map<string, string[]> {
  const unseen = new Map(tasks.map((task) => [task.key, task]));
  const cycles = new Map<string, string[]>();
  const path: { task: Task; ahead: string[] }[] = [];
  const depths = new Map<string, number>();
  const enter = (task: Task): void => {
    unseen.delete(task.key);
    depths.set(task.key, path.length);
    path.push({ task, ahead: task.dependencies.filter(({ state }) => state === "open").map(({ key }) => key) });
  };

  for (const first of unseen.values()) {
    enter(first);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const key = top.ahead.pop();
      if (key === undefined) {
        depths.delete(top.task.key);
        path.pop();
        continue;
      }
      const members = path.slice(depths.get(key) ?? path.length).map(({ task }) => task);
      const names = members.map(({ name }) => name);
      for (const member of members) cycles.set(member.key, names);
      const next = unseen.get(key);
      if (next) enter(next);
    }
  }
  return cycles;
}
