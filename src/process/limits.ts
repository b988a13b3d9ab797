import type { ProcessResult, Supervision } from "./command.ts";

/** A timer that is set for longer than this fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Every reason to stop a command before it exits. */
export class Limits {
  readonly #supervision: Supervision;
  #silence?: NodeJS.Timeout;
  #stop?: (how: ProcessResult["how"]) => void;
  #failure?: { error: unknown };

  constructor(supervision: Supervision) {
    this.#supervision = supervision;
  }

  /** Says which came first: the exit, or a reason to stop. */
  race(exit: Promise<unknown>): Promise<ProcessResult["how"]> {
    const { signal, timeoutMs, silenceMs = Infinity } = this.#supervision;
    return new Promise((resolve) => {
      const stop = (how: ProcessResult["how"]): void => {
        clearTimeout(deadline);
        clearTimeout(this.#silence);
        this.#silence = undefined;
        signal.removeEventListener("abort", abort);
        resolve(how);
      };
      const abort = (): void => stop("aborted");
      const deadline = setTimeout(stop, Math.min(timeoutMs, LONGEST_TIMER_MS), "timed-out");
      this.#silence = setTimeout(stop, Math.min(silenceMs, LONGEST_TIMER_MS), "silent");
      this.#stop = stop;
      signal.addEventListener("abort", abort);
      exit.then(() => stop("exited"), abort);
    });
  }

  heard(): void {
    this.#silence?.refresh();
  }

  /** An error in a stream's listener would end Ralph on the spot. Here it stops the command, and waits for `rethrow`. */
  attempt(listener: () => void): void {
    try {
      listener();
    } catch (error) {
      this.#failure ??= { error };
      this.#stop?.("aborted");
    }
  }

  rethrow(): void {
    if (this.#failure) throw this.#failure.error;
  }
}
