import { layout } from "@dagrejs/dagre";
import { alg, Graph } from "@dagrejs/graphlib";
import type { TaskView } from "../../journal/events.ts";

export const NODE = { width: 224, height: 46 };
const SPACING = { rankdir: "LR", nodesep: 10, edgesep: 8, ranksep: 56, marginx: 4, marginy: 4 };
/** Layout takes more than linear time, and nobody reads a larger picture. */
const MOST_NODES = 600;

export type Point = { x: number; y: number };

/** One group of tasks that depend on each other. */
export interface Drawing {
  width: number;
  height: number;
  nodes: (Point & { key: string })[];
  edges: { from: string; points: Point[] }[];
}

type Edge = [dependency: string, task: string];

/** Dagre reads the sizes and options, and writes the places over them. */
type Sheet = Graph<typeof NODE & typeof SPACING, typeof NODE & Point, { points: Point[] }>;

/** Remembers the last layout, since the states of tasks change far more often than their dependencies. */
export class Layouts {
  #last = new Map<string, Drawing>();

  /** Largest first. Where there are too many tasks, open ones are drawn first. */
  of(tasks: readonly TaskView[]): { drawings: Drawing[]; omitted: number } {
    const known = new Set(tasks.map(({ key }) => key));
    const edgesOf = ({ key, dependencies }: TaskView): Edge[] =>
      dependencies.filter((other) => other !== key && known.has(other)).map((other) => [other, key]);
    const linked = new Set(tasks.flatMap(edgesOf).flat());
    const byUrgency = tasks.toSorted((a, b) => Number(a.state === "done") - Number(b.state === "done"));
    const drawn = new Set([...new Set(byUrgency.flatMap(edgesOf).flat())].slice(0, MOST_NODES));
    const edges = tasks.flatMap(edgesOf).filter((edge) => edge.every((key) => drawn.has(key)));

    const groups = alg.components(graphOf(edges)).map((keys) => {
      const members = new Set(keys);
      const own = edges.filter(([from]) => members.has(from));
      const shape = JSON.stringify(own);
      return [shape, this.#last.get(shape) ?? draw(own)] as const;
    });
    this.#last = new Map(groups);
    const drawings = [...this.#last.values()].sort((a, b) => b.nodes.length - a.nodes.length);
    return { drawings, omitted: linked.size - new Set(edges.flat()).size };
  }
}

function graphOf(edges: readonly Edge[]): Sheet {
  const graph: Sheet = new Graph();
  graph.setGraph({ ...SPACING, width: 0, height: 0 });
  for (const key of new Set(edges.flat())) graph.setNode(key, { ...NODE, x: 0, y: 0 });
  for (const [from, to] of edges) graph.setEdge(from, to, { points: [] });
  return graph;
}

function draw(edges: readonly Edge[]): Drawing {
  const graph = graphOf(edges);
  layout(graph);
  const { width, height } = graph.graph();
  return {
    width,
    height,
    nodes: graph.nodes().map((key) => ({ ...graph.node(key), key })),
    edges: graph.edges().map((edge) => {
      const [from, to] = [graph.node(edge.v), graph.node(edge.w)];
      const { points } = graph.edge(edge);
      // Dagre bends an edge once between ranks and once in each rank that it crosses. The latter steer it round nodes.
      const crossings = points.slice(1, -1).filter((_, index) => index % 2 === 1);
      const side = Math.sign(to.x - from.x) * (NODE.width / 2);
      const past = crossings.flatMap(({ x, y }) => [
        { x: x - side, y },
        { x: x + side, y },
      ]);
      return { from: edge.v, points: [{ x: from.x + side, y: from.y }, ...past, { x: to.x - side, y: to.y }] };
    }),
  };
}
