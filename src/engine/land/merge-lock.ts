import type { Clock } from "../../clock.ts";
import type { Claims, Lease } from "../../model/ports.ts";

const FIRST_PAUSE = 200;

interface Parts {
  claims: Claims;
  source: { target: string };
  policy: { poll: number };
  clock: Clock;
}

/** The claim on the target, which a runner keeps for as long as it has changes to land. */
export class MergeRight {
  readonly #parts: Parts;
  #lease?: Lease;
  #released: Promise<void> = Promise.resolve();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Waits for as long as another runner lives and holds it. One caller at a time. */
  async take(signal: AbortSignal, onWait: (holder: string) => void): Promise<Lease> {
    const { claims, source, policy, clock } = this.#parts;
    await this.#released;
    for (let pause = FIRST_PAUSE; !this.#lease || this.#lease.lost.aborted; pause *= 1.5) {
      const claimed = await claims.target(source.target);
      if (claimed.kind === "held") {
        this.#lease = claimed.lease;
      } else {
        if (pause === FIRST_PAUSE) onWait(claimed.by);
        await clock.sleep(Math.min(pause, policy.poll), signal);
      }
    }
    return this.#lease;
  }

  /** Nobody needs to wait for this, save the next `take` and the end of the run. */
  release(): void {
    if (this.#lease) this.#released = this.#lease.release();
    this.#lease = undefined;
  }

  get released(): Promise<void> {
    return this.#released;
  }
}
