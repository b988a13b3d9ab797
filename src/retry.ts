import pRetry from "p-retry";
import type { Clock } from "./clock.ts";

/** How long a remote may be out of reach before Ralph gives up on it. */
export const OUTAGE_MS = 10 * 60_000;

/** A pause that doubles with each failure, up to half a minute. */
export const backoffMs = (firstMs: number, failures: number): number => Math.min(firstMs * 2 ** (failures - 1), 30_000);

/** Repeats `attempt` until it succeeds. After a failure, `pauseMs` says how long to wait, or throws to give up. */
export function retry<T>(
  attempt: () => Promise<T>,
  { clock, signal }: { clock: Clock; signal: AbortSignal },
  pauseMs: (error: Error, failures: number) => number,
): Promise<T> {
  return pRetry(attempt, {
    retries: Infinity,
    // The pause depends on the error and must follow the run's clock, so p-retry's own timer is not used.
    minTimeout: 0,
    onFailedAttempt: async ({ error, attemptNumber }) => {
      const ms = pauseMs(error, attemptNumber);
      if (ms > 0) await clock.sleep(ms, signal);
    },
  });
}
