import { setImmediate } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { TaskLeases } from "../../src/engine/schedule/task-leases.ts";

/** Leases whose claims stay under way until the test settles them. */
async function withEarlyClaim() {
  const claims = [];
  const leases = new TaskLeases({ task: () => new Promise((resolve, reject) => claims.push({ resolve, reject })) });
  const held = { kind: "held", lease: { lost: new AbortController().signal, release: vi.fn(async () => {}) } };
  leases.takeEarly("1");
  await setImmediate();
  return { leases, claims, held };
}

test("a task that gets its lane while its early claim is under way is claimed once", async () => {
  const { leases, claims, held } = await withEarlyClaim();
  leases.takeEarly("1");
  const taking = leases.take("1");
  await setImmediate();
  expect(claims).toHaveLength(1);
  claims[0].resolve(held);
  expect(await taking).toEqual(held);
});

test("an early claim that fails is made again when the task gets its lane", async () => {
  const { leases, claims } = await withEarlyClaim();
  claims[0].reject(new Error("early"));
  const taking = leases.take("1");
  await setImmediate();
  claims[1].reject(new Error("in the lane"));
  await expect(taking).rejects.toThrow("in the lane");
});

test("a run that stops releases an early claim that was still under way", async () => {
  const { leases, claims, held } = await withEarlyClaim();
  const releasing = leases.releaseAll();
  await setImmediate();
  claims[0].resolve(held);
  await releasing;
  expect(held.lease.release).toHaveBeenCalledOnce();
});
