import { alg, Graph } from "@dagrejs/graphlib";

/** Puts each item after those that it needs, and otherwise keeps their order. Each cycle is a list of names. */
export function sortByDependencies<Item>(
  items: readonly Item[],
  nameOf: (item: Item) => string,
  needsOf: (item: Item) => readonly string[],
): { ordered: Item[]; cycles: string[][] } {
  const byName = new Map(items.map((item) => [nameOf(item), item]));
  const graph = new Graph().setNodes([...byName.keys()]);
  for (const [name, item] of byName) for (const needed of needsOf(item)) graph.setEdge(name, needed);
  return {
    ordered: alg.postorder(graph, [...byName.keys()]).flatMap((name) => byName.get(name) ?? []),
    cycles: alg.findCycles(graph).map((names) => names.toReversed()),
  };
}
