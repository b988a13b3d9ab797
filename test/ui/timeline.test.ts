import { expect, test } from "vitest";
import { timelineRows } from "../../src/ui/page/timeline-rows.ts";

test("a landing that gave its lane away is drawn outside the lanes, and no two bars overlap", () => {
  const step = (name: string, lane: number | undefined, from: number, to?: number) =>
    ({ task: "", why: "", step: name, lane, from, to }) as const;

  const rows = timelineRows([
    step("review 1", 1, 0, 10),
    step("land 1", 1, 10, 30),
    step("implement 3", 1, 12),
    step("land 2", 2, 11, 35),
    step("implement 4", 2, 13, 40),
    step("finish 1", undefined, 30, 31),
  ]);

  expect(rows.map(({ lane, steps }) => [lane, ...steps.map(({ step }) => step)])).toEqual([
    [1, "review 1", "implement 3"],
    [2, "implement 4"],
    [undefined, "land 1", "finish 1"],
    [undefined, "land 2"],
  ]);
});
