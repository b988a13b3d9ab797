import { setImmediate } from "node:timers/promises";
import type { Clock } from "../../src/clock.ts";

/** Node runs this callback once no promise has anything left to do. A turn of the event loop would cost system calls. */
const everyoneWaits = () => new Promise((resolve) => process.nextTick(resolve));

/** Time that jumps to the next timer whenever everyone is waiting, so a night takes milliseconds. */
export class VirtualTime implements Clock {
  #now = 0;
  #timers: { at: number; wake(): void }[] = [];

  now() {
    return this.#now;
  }

  wallTime() {
    return this.#now;
  }

  sleep(ms: number, signal?: AbortSignal) {
    return new Promise<void>((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = () => {
        this.#timers = this.#timers.filter((other) => other !== timer);
        reject(signal?.reason);
      };
      const wake = () => {
        signal?.removeEventListener("abort", abort);
        resolve();
      };
      const timer = { at: this.#now + ms, wake };
      signal?.addEventListener("abort", abort);
      this.#timers.splice(this.#timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer);
    });
  }

  /** Lets time pass until `work` has settled. Throws if it never will, or takes more than `patience` timers. */
  async until<T>(work: Promise<T>, patience: number) {
    let settled = false;
    const done = () => (settled = true);
    work.then(done, done);
    await setImmediate();
    for (let fired = 0; ; fired++) {
      await everyoneWaits();
      if (settled) return work;
      const timer = this.#timers.shift();
      if (!timer || fired > patience) throw new Error("A run did not end.");
      this.#now = timer.at;
      timer.wake();
    }
  }
}
