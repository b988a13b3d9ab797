import pRetry from "p-retry";
import type { Clock } from "../../../clock.ts";
import { Outage } from "../../../errors.ts";
import type { Emit } from "../../../events.ts";
import { formatDuration, MINUTE } from "../../../text/units.ts";
import { classify } from "./faults.ts";

export interface ClientOptions {
  clock: Clock;
  emit: Emit;
  signal: AbortSignal;
  /** How long an outage is ridden out: ten minutes by default. With 0, no rate limit is waited for either. */
  patienceMs?: number;
}

const LONGEST_BACKOFF = 30_000;
/** The primary limit resets within the hour, so a longer wait is for something else. */
const LONGEST_LIMIT = 130 * MINUTE;

/** The one policy for repeating requests. A rate limit that one request meets holds back all of them. */
export class RetryPolicy {
  #pausedUntil = 0;

  constructor(
    private readonly options: ClientOptions,
    private readonly host: string,
  ) {}

  /** Throws a `Refusal`, an `Outage`, or the signal's reason. */
  run<T>(attempt: () => Promise<T>): Promise<T> {
    const { clock, emit, signal, patienceMs = 10 * MINUTE } = this.options;
    const started = clock.now();
    let downSince: number | undefined;
    let limits = 0;

    const rideOut = async (why: string, failures: number): Promise<void> => {
      downSince ??= clock.now();
      if (clock.now() - downSince >= patienceMs) {
        throw new Outage(
          `GitHub (${this.host}) is out of reach: ${why}`,
          "Check the network and the address, then run the same command again.",
        );
      }
      const waitMs = Math.min(1000 * 2 ** (failures - 1), LONGEST_BACKOFF);
      const text = `GitHub (${this.host}) did not answer: ${why}. Trying again in ${formatDuration(waitMs)}.`;
      emit({ type: "notice", level: "warn", text });
      await clock.sleep(waitMs, signal);
    };

    const pause = (waitMs = MINUTE * 2 ** limits++): void => {
      downSince = undefined;
      const until = clock.now() + waitMs;
      if (patienceMs === 0 || until - started > LONGEST_LIMIT) {
        throw new Outage("GitHub's rate limit is spent.", `Run the same command again in ${formatDuration(waitMs)}.`);
      }
      this.#pausedUntil = Math.max(this.#pausedUntil, until);
      emit({ type: "notice", level: "warn", text: `GitHub's rate limit is spent. Waiting ${formatDuration(waitMs)}.` });
    };

    return pRetry(
      async () => {
        while (this.#pausedUntil > clock.now()) await clock.sleep(this.#pausedUntil - clock.now(), signal);
        signal.throwIfAborted();
        return attempt();
      },
      {
        retries: Infinity,
        // The waits depend on the reply, so they are made below.
        minTimeout: 0,
        onFailedAttempt: async ({ error, attemptNumber }) => {
          signal.throwIfAborted();
          const fault = classify(error, clock.now());
          if (fault.kind === "final") throw fault.error;
          if (fault.kind === "limit") pause(fault.waitMs);
          else await rideOut(fault.why, attemptNumber);
        },
      },
    );
  }
}
