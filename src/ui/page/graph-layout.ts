import { isDeepStrictEqual } from "node:util";
import { layout } from "@dagrejs/dagre";
import { alg, Graph } from "@dagrejs/graphlib";
import type { TaskView } from "../../events.ts";
import { type Edge, edgesOf, edgesToDraw } from "./graph-edges.ts";

export const NODE = { width: 224, height: 46 };
const SPACING = { rankdir: "LR", nodesep: 10, edgesep: 8, ranksep: 56, marginx: 4, marginy: 4 };

export type Point = { x: number; y: number };

/** One group of tasks that depend on each other. */
export interface Drawing {
  width: number;
  height: number;
  nodes: (Point & { key: string })[];
  edges: { from: string; points: Point[] }[];
}

/** Dagre reads the sizes and options, and writes the positions into the same objects. */
type DagreGraph = Graph<typeof NODE & typeof SPACING, typeof NODE & Point, { points: Point[] }>;

interface GraphLayout {
  /** Largest first. */
  drawings: Drawing[];
  /** The number of tasks that did not fit. */
  omitted: number;
}

/** The page is rendered far more often than dependencies change. */
let last: { edges: Edge[]; layout: GraphLayout } | undefined;

export function layoutOf(tasks: readonly TaskView[]): GraphLayout {
  const edges = edgesOf(tasks);
  if (!last || !isDeepStrictEqual(last.edges, edges)) last = { edges, layout: layOutGraph(edges) };
  return last.layout;
}

function layOutGraph(all: readonly Edge[]): GraphLayout {
  const edges = edgesToDraw(all);
  const drawings = alg.components(graphOf(edges)).map((keys) => draw(edges.filter(([from]) => keys.includes(from))));
  return {
    drawings: drawings.sort((a, b) => b.nodes.length - a.nodes.length),
    omitted: new Set(all.flat()).size - new Set(edges.flat()).size,
  };
}

function graphOf(edges: readonly Edge[]): DagreGraph {
  const graph: DagreGraph = new Graph();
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
