import { expect, test, vi } from "vitest";
import { MergeQueue } from "../../src/engine/land/merge-queue.ts";

function queueAfterOneEntry(mergedOnto) {
  const queue = new MergeQueue({ release: vi.fn() }, 1);
  const first = queue.join("before");
  first.predict("trial");
  first.leave(mergedOnto);
  return queue;
}

test.each([
  ["that has not seen the last merge builds on that merge", "before", "before", "trial"],
  ["that has seen the last merge starts from the target", "before", "after", undefined],
  ["starts from the target if the last one did not land", undefined, "before", undefined],
])("in an empty queue, an entry %s", async (_name, mergedOnto, seen, base) => {
  expect(await queueAfterOneEntry(mergedOnto).join(seen).predictedBase).toBe(base);
});

test("the queue counts as empty, and gives up its lock, only when the last entry has left", () => {
  const lock = { release: vi.fn() };
  const queue = new MergeQueue(lock, 1);
  const entries = [queue.join("a"), queue.join("a")];
  entries[0].leave("a");
  expect([queue.isEmpty, lock.release.mock.calls.length]).toEqual([false, 0]);
  entries[1].leave("b");
  expect([queue.isEmpty, lock.release.mock.calls.length]).toEqual([true, 1]);
});
