import { setTimeout as sleep } from "node:timers/promises";

export interface Clock {
  /**
   * The time for measuring durations, in epoch milliseconds. It starts at the wall time and never jumps: setting the
   * system's clock does not move it, and it stands still while the machine sleeps.
   */
  now(): number;
  /** The system's date and time, for showing to people and for comparing with a server's dates. It can jump. */
  wallTime(): number;
  /** Rejects with the signal's reason once it is aborted. */
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

const TICK_MS = 1000;
/** A longer gap between two ticks means that the machine was asleep, or that the process was suspended. */
const LONGEST_GAP_MS = 2 * TICK_MS;
/** Node fires a timer at once if it is set for longer than this. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const startedAt = Date.now();
let lastTick = performance.now();
let awakeMs = 0;

/** Whether the monotonic clock runs during sleep depends on the system, so sleep is recognised by missed ticks. */
function tick(): number {
  const now = performance.now();
  awakeMs += Math.min(now - lastTick, LONGEST_GAP_MS);
  lastTick = now;
  return awakeMs;
}
setInterval(tick, TICK_MS).unref();

export const systemClock: Clock = {
  now: () => startedAt + Math.floor(tick()),
  wallTime: () => Date.now(),
  sleep: (ms, signal) => sleep(ms, undefined, { signal }).catch(() => signal.throwIfAborted()),
};

/**
 * Returns a function that gives the time since this call, sleep included. Use it to tell whether something has gone
 * stale, since the rest of the world does not sleep. A jump of the wall time can make the result too long, never too short.
 */
export function stopwatch(clock: Clock): () => number {
  const [start, wallStart] = [clock.now(), clock.wallTime()];
  return () => Math.max(clock.now() - start, clock.wallTime() - wallStart);
}

/** A timeout that counts only the time in which the machine is awake. */
export class AwakeTimeout {
  #startedAt = tick();
  #timer?: NodeJS.Timeout;

  constructor(
    private readonly ms: number,
    private readonly onTimeout: () => void,
  ) {
    this.#wait(ms);
  }

  restart(): void {
    this.#startedAt = tick();
  }

  cancel(): void {
    clearTimeout(this.#timer);
  }

  #wait(ms: number): void {
    const check = (): void => {
      const leftMs = this.ms - (tick() - this.#startedAt);
      if (leftMs > 0) this.#wait(leftMs);
      else this.onTimeout();
    };
    this.#timer = setTimeout(check, Math.min(ms, LONGEST_TIMER_MS));
  }
}
