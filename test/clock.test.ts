import { afterEach, beforeEach, expect, test, vi } from "vitest";

const HOUR = 3_600_000;

/** The monotonic clock runs ahead of the timers by this much, as it does on a system that counts sleep. */
let slept = 0;

/** A copy of the module whose ticks follow the fake timers. Other test files share the plain one. */
let copies = 0;
const freshClock = () => import(/* @vite-ignore */ `../src/clock.ts?copy=${++copies}`);

beforeEach(() => {
  slept = 0;
  vi.useFakeTimers();
  const monotonic = performance.now.bind(performance);
  vi.spyOn(performance, "now").mockImplementation(() => monotonic() + slept);
});

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

test.each([HOUR, -HOUR])("setting the system's clock by %i ms changes no duration", async (jump) => {
  const { systemClock, stopwatch } = await freshClock();
  const [start, wallStart, elapsed] = [systemClock.now(), systemClock.wallTime(), stopwatch(systemClock)];
  vi.advanceTimersByTime(60_000);
  vi.setSystemTime(Date.now() + jump);
  expect(systemClock.now() - start).toBe(60_000);
  expect(systemClock.wallTime() - wallStart).toBe(60_000 + jump);
  expect(elapsed()).toBe(60_000 + Math.max(0, jump));
});

test("an hour's sleep is no hour of waiting", async () => {
  const { systemClock, AwakeTimeout } = await freshClock();
  const [start, onTimeout] = [systemClock.now(), vi.fn()];
  const timeout = new AwakeTimeout(60_000, onTimeout);
  slept = HOUR;
  vi.advanceTimersByTime(50_000);
  expect(systemClock.now() - start).toBeLessThanOrEqual(52_000);

  timeout.restart();
  vi.advanceTimersByTime(59_000);
  expect(onTimeout).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1000);
  expect(onTimeout).toHaveBeenCalledOnce();
});
