import { setImmediate } from "node:timers/promises";
import type { Clock } from "../clock.ts";
import { withSignals } from "../signals.ts";

/** The longest that an update waits for a push. It spans the reads between a merge and the deletion of its branch. */
const LONGEST_WAIT_MS = 5000;

/** Holds back the updates of refs that are in no hurry, so that they share a push. */
export class WaitingUpdates {
  readonly #waits = new Set<AbortController>();

  constructor(private readonly clock: Clock) {}

  /** Resolves when another update is about to be pushed, when `hurry` is aborted, or after a few seconds. */
  async wait(hurry: AbortSignal): Promise<void> {
    const wait = new AbortController();
    this.#waits.add(wait);
    await withSignals([wait.signal, hurry], (either) => this.clock.sleep(LONGEST_WAIT_MS, either)).catch(() => {});
    this.#waits.delete(wait);
  }

  /** Ends every wait, including those about to begin, so that the updates can join the push that the caller starts. */
  async join(): Promise<void> {
    await setImmediate();
    for (const wait of this.#waits) wait.abort();
    await setImmediate();
  }
}
