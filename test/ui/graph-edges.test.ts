import { expect, test } from "vitest";
import { edgesOf, edgesToDraw } from "../../src/ui/page/graph-edges.ts";
import { issue } from "./night.ts";

function drawn(needs: number[][], done = 0) {
  const tasks = needs.map((others, n) =>
    issue(n, { key: String(n), dependencies: others.map(String), state: n < done ? "done" : "ready" }),
  );
  return edgesToDraw(edgesOf(tasks)).map((edge) => edge.join(">"));
}

test.each<[string, number[][], string[]]>([
  ["an arrow that others imply is left out", [[], [0], [0, 1]], ["0>1", "1>2"]],
  ["a cycle stays whole", [[2], [0], [1]], ["0>1", "1>2", "2>0"]],
  ["a task outside the run, or the task itself, has no arrow", [[0, 9], [0]], ["0>1"]],
])("%s", (_, needs, edges) => {
  expect(drawn(needs)).toEqual(edges);
});

test("the picture keeps its order as tasks are done", () => {
  expect(drawn([[], [0], [0]], 2)).toEqual(drawn([[], [0], [0]]));
});

test("of too many tasks, the open ones are drawn", () => {
  const chain = Array.from({ length: 500 }, (_, n) => [n - 1]);

  expect(drawn(chain, 400)).toEqual(expect.arrayContaining(["399>400", "498>499"]));
  expect(drawn(chain, 400)).not.toContain("300>301");
});

test("PRDs that depend on each other as a whole give a bounded number of arrows", () => {
  const prds = Array.from({ length: 500 }, (_, n) => Array.from({ length: 20 }, (_, i) => n - (n % 20) - 1 - i));

  expect(drawn(prds)).toHaveLength(250);
});
