/** What must hold before anything is filed, whether an agent or a person wrote it. */
import { alg, Graph } from "@dagrejs/graphlib";
import { fold } from "../../text/names.ts";
import { isUnfinished, type PlannedTask, type Prd, type PrdChange, touchedTasks } from "../../model/prd.ts";

/** GitHub takes about 500 writes an hour, and each task costs at least two. */
const MAX_TASKS = 200;

/** Puts each item after those that it needs, and otherwise keeps their order. Each cycle is a list of names. */
function sortByDependencies<Item>(items: readonly { item: Item; name: string; needs: readonly string[] }[]): {
  ordered: Item[];
  cycles: string[][];
} {
  const byName = new Map(items.map((node) => [node.name, node]));
  const graph = new Graph().setNodes([...byName.keys()]);
  for (const { name, needs } of byName.values()) for (const needed of needs) graph.setEdge(name, needed);
  return {
    ordered: alg.postorder(graph, [...byName.keys()]).flatMap((name) => byName.get(name)?.item ?? []),
    cycles: alg.findCycles(graph).map((names) => names.toReversed()),
  };
}

const orderTasks = (tasks: readonly PlannedTask[]): { ordered: PlannedTask[]; cycles: string[][] } =>
  sortByDependencies(tasks.map((item) => ({ item, name: item.id, needs: isUnfinished(item) ? item.dependsOn : [] })));

const orderPrds = (changes: readonly PrdChange[]): { ordered: PrdChange[]; cycles: string[][] } =>
  sortByDependencies(changes.map((item) => ({ item, name: item.prd.slug, needs: item.prd.after })));

const repeated = (names: readonly string[]): string[] => [
  ...new Set(names.filter((name, index) => names.indexOf(name) < index)),
];

/** Why the changes cannot be filed beside what is `planned`. */
export function filingFaults(changes: readonly PrdChange[], planned: readonly Prd[]): string[] {
  const others = planned.filter(({ id, slug }) => slug && !changes.some(({ old }) => old?.id === id));
  const all = [...others, ...changes.map(({ prd }) => prd)];
  const { cycles } = orderPrds(all.map((prd) => ({ prd })));
  const faults = changes.flatMap((change) => {
    const { old, prd } = change;
    const isTaken = prd.slug !== old?.slug && all.some((other) => other !== prd && fold(other.slug) === fold(prd.slug));
    const unknown = prd.after.filter((slug) => !old?.after.includes(slug) && !all.some((other) => other.slug === slug));
    return [
      ...(isTaken ? [`Another PRD has the slug "${prd.slug}".`] : []),
      ...unknown.map((slug) => `"${prd.slug}" is to come after "${slug}", which is no PRD.`),
      ...taskFaults(change).map((fault) => (changes.length > 1 ? `In "${prd.slug}": ${fault}` : fault)),
    ];
  });
  const newCycles = cycles.filter((slugs) => changes.some(({ prd }) => slugs.includes(prd.slug)));
  return [...new Set(faults), ...newCycles.map((slugs) => `These PRDs wait for each other: ${slugs.join(", ")}.`)];
}

function taskFaults(change: PrdChange): string[] {
  const { tasks } = change.prd;
  if (tasks.length > MAX_TASKS) return [`A PRD can hold ${MAX_TASKS} tasks, and this has ${tasks.length}.`];
  const touched = touchedTasks(change);
  const has = (id: string): boolean => tasks.some((task) => task.id === id);
  const dropped = touched.filter(({ task }) => task.state === "dropped").map(({ task }) => task.id);
  return [
    ...repeated(tasks.map(({ id }) => id)).map((id) => `Several tasks have the id ${id}.`),
    // A filed task may already depend on something outside its PRD.
    ...touched.flatMap(({ old, task }) =>
      task.dependsOn
        .filter((id) => !has(id) && !old?.dependsOn.includes(id))
        .map((id) => `${task.id} depends on ${id}, which is no task of this PRD.`),
    ),
    ...tasks
      .filter(isUnfinished)
      .flatMap(({ id, dependsOn }) =>
        dependsOn
          .filter((other) => dropped.includes(other))
          .map((other) => `${id} depends on ${other}, which is dropped.`),
      ),
    ...orderTasks(tasks).cycles.map((ids) => `These tasks depend on each other in a cycle: ${ids.join(", ")}.`),
  ];
}

/** Orders checked changes so that each PRD and each new task is filed after those that it depends on. */
export const inFilingOrder = (changes: readonly PrdChange[]): PrdChange[] =>
  orderPrds(changes).ordered.map(({ old, prd }) => {
    const isFiled = ({ id }: PlannedTask): boolean => old?.tasks.some((task) => task.id === id) ?? false;
    const added = orderTasks(prd.tasks.filter((task) => !isFiled(task))).ordered;
    return { old, prd: { ...prd, tasks: [...prd.tasks.filter(isFiled), ...added] } };
  });
