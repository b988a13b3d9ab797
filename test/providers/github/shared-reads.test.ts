import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { sharedReads } from "../../../src/providers/github/read/shared-reads.ts";

test("keys that must wait share one request, and none gets an answer that was asked for before it", async () => {
  const requests = [];
  const read = sharedReads<number, string>(
    (keys) => new Promise((resolve, reject) => requests.push({ keys, resolve, reject })),
  );
  const answers = [];
  for (const key of [1, 1, 3]) {
    answers.push(read(key));
    await setImmediate();
  }
  expect(requests.map(({ keys }) => keys)).toEqual([[1]]);

  requests[0].resolve(new Map([[1, "old"]]));
  await setImmediate();
  expect(requests[1].keys).toEqual([1, 3]);
  requests[1].resolve(new Map([[1, "new"]]));
  expect(await Promise.all(answers)).toEqual(["old", "new", undefined]);

  const failing = read(4);
  await setImmediate();
  const following = read(5);
  requests[2].reject(new Error("refused"));
  await expect(failing).rejects.toThrow("refused");
  await setImmediate();
  requests[3].resolve(new Map([[5, "read"]]));
  expect(await following).toBe("read");
});
