import fc from "fast-check";
import { expect, test } from "vitest";
import { histories } from "./history.ts";
import { COMMON, violationsIn } from "./promises.ts";

test("no history breaks a promise", async () => {
  const seen = new Set<string>();
  for (const [index, history] of fc.sample(histories, { seed: 1, numRuns: 150 }).entries()) {
    const shrink = `npm run test:simulation -- 1 --shrink ${index}`;
    expect(await violationsIn(history, index, seen), shrink).toEqual([]);
  }
  expect(COMMON.filter((thing) => !seen.has(thing))).toEqual([]);
});
