import { systemClock } from "../clock.ts";
import { Outage } from "../errors.ts";
import { backoffMs, retry } from "../retry.ts";
import { resourceIn, Shortage } from "../shortage.ts";

/** How long Ralph tries to start a process before it takes the machine to be full. */
const PATIENCE_MS = 20_000;
const LONGEST_PAUSE_MS = 2000;
/** Another process has the program open for writing, as during an upgrade. */
const BUSY_PROGRAM = /\bETXTBSY\b|Text file busy/;

/** A process could not start, or could not start the processes and threads that it needs. */
export class StartFailed extends Error {}

/** Whether the reason that a message gives for a failed start is one that passes. */
export const mayPass = (message: string): boolean =>
  BUSY_PROGRAM.test(message) || (resourceIn(message) ?? "disk") !== "disk";

const isFailedStart = (error: NodeJS.ErrnoException): boolean =>
  error instanceof StartFailed || (/^spawn\b/.test(error.syscall ?? "") && mayPass(error.message));

/** When Ralph last gave up. A stopping run starts many processes to tidy up, and they must not each wait anew. */
let gaveUpAt = -Infinity;

/** Repeats `attempt` while its process cannot be started just now. */
export function retryStart<T>(attempt: () => Promise<T>, clock = systemClock): Promise<T> {
  let firstFailedAt: number | undefined;
  // Git must go on saving work while a run stops, so no signal ends these short pauses.
  return retry(attempt, { clock, signal: new AbortController().signal }, (error, failures) => {
    if (!isFailedStart(error)) throw error;
    const now = clock.now();
    firstFailedAt ??= now;
    const justGaveUp = Math.abs(now - gaveUpAt) < LONGEST_PAUSE_MS;
    if (now - firstFailedAt < PATIENCE_MS && !justGaveUp) return Math.min(backoffMs(100, failures), LONGEST_PAUSE_MS);
    gaveUpAt = now;
    const resource = resourceIn(error.message);
    if (resource) throw new Shortage(resource, error.message, { cause: error });
    throw new Outage(
      `A program is being written to, and cannot start: ${error.message}`,
      "Let its installation finish, then run the same command again.",
    );
  });
}
