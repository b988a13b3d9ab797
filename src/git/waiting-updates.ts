import { setMaxListeners } from "node:events";
import { setImmediate } from "node:timers/promises";
import { aborted } from "node:util";
import type { Clock } from "../clock.ts";

/** The longest that an update waits for a push. It spans the reads between a merge and the deletion of its branch. */
const LONGEST_WAIT_MS = 5000;

/** Holds back the updates of refs that are in no hurry, so that they share a push. */
export class WaitingUpdates {
  #nextPush?: AbortController;

  constructor(private readonly clock: Clock) {}

  /** Resolves when another update is about to be pushed, when `hurry` is aborted, or after a few seconds. */
  async wait(hurry: AbortSignal): Promise<void> {
    if (hurry.aborted) return;
    const { signal } = this.#nextPush ?? this.#startWaiting();
    await Promise.race([aborted(signal, this), aborted(hurry, signal)]);
  }

  /** Call it before a push. It resolves once the waiting updates have gone on, with any that were about to wait. */
  async join(): Promise<void> {
    await setImmediate();
    this.#flush();
    await setImmediate();
  }

  #flush(): void {
    this.#nextPush?.abort();
    this.#nextPush = undefined;
  }

  #startWaiting(): AbortController {
    this.#nextPush = new AbortController();
    setMaxListeners(0, this.#nextPush.signal);
    this.clock.sleep(LONGEST_WAIT_MS, this.#nextPush.signal).then(
      () => this.#flush(),
      () => {},
    );
    return this.#nextPush;
  }
}
