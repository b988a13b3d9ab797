import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { Outage } from "../../../src/errors.ts";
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

test.each([
  ["a fault of one key fails that key alone", new Error("unreadable"), ["rejected", "fulfilled"]],
  ["an outage fails every key, and is not waited out again", new Outage("down", "Wait."), ["rejected", "rejected"]],
])("%s", async (_name, error, outcomes) => {
  const read = sharedReads<number, string>(async (keys) => {
    if (keys.includes(1)) throw error;
    return new Map();
  });
  expect((await Promise.allSettled([read(1), read(2)])).map(({ status }) => status)).toEqual(outcomes);
});
