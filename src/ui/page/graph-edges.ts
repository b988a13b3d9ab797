/** Chooses the dependencies to draw. Layout takes far more than linear time, and nobody reads a huge picture. */
import type { TaskView } from "../../events.ts";

export type Edge = [dependency: string, task: string];

const MOST_TASKS = 150;
const MOST_EDGES = 250;

/** The edges of open tasks come first, so that a graph that is too large leaves out finished tasks. */
export function edgesOf(tasks: readonly TaskView[]): Edge[] {
  const known = new Set(tasks.map(({ key }) => key));
  return tasks
    .toSorted((a, b) => Number(a.state === "done") - Number(b.state === "done"))
    .flatMap(({ key, dependencies }) =>
      dependencies.filter((other) => other !== key && known.has(other)).map((other): Edge => [other, key]),
    );
}

/** Limits the edges to a readable number, and sorts them by name so that the layout stays put as tasks finish. */
export function edgesToDraw(edges: readonly Edge[]): Edge[] {
  const first = new Set<string>();
  for (const [dependency, task] of edges) {
    for (const key of [task, dependency]) if (first.size < MOST_TASKS) first.add(key);
  }
  return withoutImplied(edges.filter((edge) => edge.every((key) => first.has(key))))
    .slice(0, MOST_EDGES)
    .sort((a, b) => byName.compare(a.join(), b.join()));
}

const byName = new Intl.Collator("en", { numeric: true });

/** If C waits for B and B for A, then an arrow from A to C says nothing more. */
function withoutImplied(edges: readonly Edge[]): Edge[] {
  const needs = new Map(edges.map(([, task]) => [task, new Set<string>()]));
  for (const [dependency, task] of edges) needs.get(task)?.add(dependency);
  return edges.filter(([dependency, task]) => {
    needs.get(task)?.delete(dependency);
    const reached = new Set([task]);
    for (const key of reached) {
      if (needs.get(key)?.has(dependency)) return false;
      for (const next of needs.get(key) ?? []) reached.add(next);
    }
    needs.get(task)?.add(dependency);
    return true;
  });
}
