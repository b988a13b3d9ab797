import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { sharedReads } from "../../../src/providers/github/read/shared-reads.ts";

test("keys that must wait share one request, and none gets an answer that was asked for before it", async () => {
  const requests = [];
  const read = sharedReads<number, string>(
    (keys) => new Promise((resolve, reject) => requests.push({ keys, resolve, reject })),
  );
  const answers = [];
  for (const key of [1, 2, 1, 3]) {
    answers.push(read(key).catch((error) => error.message));
    await setImmediate();
  }
  expect(requests.map(({ keys }) => keys)).toEqual([[1], [2]]);

  requests[0].resolve(new Map([[1, "old"]]));
  requests[1].reject(new Error("refused"));
  await setImmediate();
  expect(requests[2].keys).toEqual([1, 3]);
  requests[2].resolve(new Map([[1, "new"]]));
  expect(await Promise.all(answers)).toEqual(["old", "refused", "new", undefined]);
});
