import type { Clock } from "../../../clock.ts";
import { Outage } from "../../../errors.ts";
import type { Emit } from "../../../events.ts";
import { backoffMs, OUTAGE_MS, retry } from "../../../retry.ts";
import { formatDuration, MINUTE } from "../../../text/units.ts";
import { classify } from "./faults.ts";

export interface ClientOptions {
  clock: Clock;
  emit: Emit;
  signal: AbortSignal;
  /** How long an outage is waited out: ten minutes by default. With 0, no rate limit is waited for either. */
  patienceMs?: number;
}

/** The primary limit resets within the hour, so a longer wait is for something else. */
const LONGEST_LIMIT = 130 * MINUTE;

/** How often a request is sent while GitHub rejects its token. One that has never worked is most likely wrong. */
const UNAUTHORIZED_TRIES = { newToken: 4, provenToken: 8 };

/** The one policy for repeating requests. A rate limit that one request meets holds back all of them. */
export class RetryPolicy {
  #pausedUntil = 0;
  #hasSucceeded = false;

  constructor(
    private readonly options: ClientOptions,
    private readonly host: string,
  ) {}

  /** Throws a `Refusal`, an `Outage`, or the signal's reason. */
  run<T>(attempt: () => Promise<T>): Promise<T> {
    const { clock, emit, signal, patienceMs = OUTAGE_MS } = this.options;
    const started = clock.now();
    let downSince: number | undefined;
    let limits = 0;
    let rejections = 0;

    const afterOutage = (why: string, failures: number): number => {
      downSince ??= clock.now();
      if (clock.now() - downSince >= patienceMs) {
        throw new Outage(
          `GitHub (${this.host}) is out of reach: ${why}`,
          "Check the network and the address, then run the same command again.",
        );
      }
      const waitMs = backoffMs(1000, failures);
      const text = `GitHub (${this.host}) did not answer: ${why}. Trying again in ${formatDuration(waitMs)}.`;
      emit({ type: "notice", level: "warn", text });
      return waitMs;
    };

    const afterRejection = (refusal: Error): number => {
      if (++rejections === 1) return 0;
      if (patienceMs === 0 || rejections >= UNAUTHORIZED_TRIES[this.#hasSucceeded ? "provenToken" : "newToken"]) {
        throw refusal;
      }
      emit({ type: "notice", level: "debug", text: `${refusal.message}. Trying again.` });
      return backoffMs(1000, rejections - 1);
    };

    const pauseAllRequests = (waitMs = MINUTE * 2 ** limits++): void => {
      downSince = undefined;
      const until = clock.now() + waitMs;
      if (patienceMs === 0 || until - started > LONGEST_LIMIT) {
        throw new Outage("GitHub's rate limit is spent.", `Run the same command again in ${formatDuration(waitMs)}.`);
      }
      this.#pausedUntil = Math.max(this.#pausedUntil, until);
      emit({ type: "notice", level: "warn", text: `GitHub's rate limit is spent. Waiting ${formatDuration(waitMs)}.` });
    };

    const afterPause = async (): Promise<T> => {
      while (this.#pausedUntil > clock.now()) await clock.sleep(this.#pausedUntil - clock.now(), signal);
      signal.throwIfAborted();
      const result = await attempt();
      this.#hasSucceeded = true;
      return result;
    };

    return retry(afterPause, { clock, signal }, (error, failures) => {
      signal.throwIfAborted();
      const fault = classify(error, clock.wallTime());
      if (fault.kind === "final") throw fault.error;
      if (fault.kind === "outage") return afterOutage(fault.why, failures);
      if (fault.kind === "unauthorized") return afterRejection(fault.error);
      pauseAllRequests(fault.waitMs);
      return 0;
    });
  }
}
