import { expect, test } from "vitest";
import { startOrder } from "../../src/engine/schedule/start-order.ts";
import type { Task } from "../../src/model/task.ts";
import { change, task } from "./situation.ts";

/** In a backlog such as `a b c<b`, c depends on b. */
function firstOf(backlog: string, lanes: number, first: Partial<Task> = {}) {
  const tasks = backlog.split(" ").map((word, index) => {
    const [key = "", ...needs] = word.split("<");
    const dependencies = needs.map((name) => ({ key: name, name, state: "open" as const }));
    const own = { ...task, key, dependencies, change: undefined, inAnyOrder: true, ...(index === 0 && first) };
    return { task: own, step: { kind: "implement" as const, why: "" } };
  });
  return startOrder(tasks, lanes)[0]!.task.key;
}

test.each<[string, string, number, Partial<Task>, string]>([
  ["independent tasks keep their order", "a b c", 2, {}, "a"],
  ["a chain that would end last starts first", "a b c<b", 2, {}, "b"],
  ["the longest chain goes first", "a b<a c d<c e<d<a f<e<c", 2, {}, "c"],
  ["a chain with time to spare keeps its place", "a b c d e f g h i<h", 2, {}, "a"],
  ["one lane keeps the order", "a b c<b", 1, {}, "a"],
  ["a task that people have put first is not overtaken", "a b c<b", 2, { inAnyOrder: false }, "a"],
  ["nor is an open change", "a b c<b", 2, { change }, "a"],
  ["a cycle is no chain", "a b<c c<b", 2, {}, "a"],
])("%s", (_name, backlog, lanes, first, expected) => {
  expect(firstOf(backlog, lanes, first)).toBe(expected);
});
