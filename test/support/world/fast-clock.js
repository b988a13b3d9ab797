/**
 * Loaded into the built command before it starts, so that no test sits out a real pause.
 *
 * While Ralph has nothing to do but sleep, its clock runs faster. While it has a process or a request under way, the
 * clock keeps real time, so that a busy machine does not make anything time out.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { systemClock } from "../../../dist/clock.js";

const TICK_MS = 20;
const SKIP_PER_TICK_MS = 500;
/** Less than a claim lasts, or a runner that only waits would take the claims of the others for expired. */
const MOST_SKIPPED_MS = 4 * 60_000;

let skippedMs = 0;
/** The times at which the sleeps under way end. */
const sleeps = new Set();

const real = { ...systemClock };
systemClock.now = () => real.now() + skippedMs;
systemClock.wallTime = () => real.wallTime() + skippedMs;

systemClock.sleep = async (ms, signal) => {
  const current = { until: systemClock.now() + ms };
  sleeps.add(current);
  try {
    // The timer does not hold the process, so Node emits `beforeExit` when nothing else does.
    do await sleep(TICK_MS, undefined, { ref: false, signal }).catch(() => signal.throwIfAborted());
    while (systemClock.now() < current.until);
  } finally {
    sleeps.delete(current);
  }
};

process.on("beforeExit", () => {
  if (sleeps.size === 0) return;
  const leftMs = Math.min(...[...sleeps].map(({ until }) => until)) - systemClock.now();
  skippedMs += Math.max(0, Math.min(leftMs, SKIP_PER_TICK_MS, MOST_SKIPPED_MS - skippedMs));
  setTimeout(() => {}, TICK_MS);
});
