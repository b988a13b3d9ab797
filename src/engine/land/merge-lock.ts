import type { Clock } from "../../clock.ts";
import type { Claims, Lease } from "../../model/ports/state.ts";

const FIRST_PAUSE = 200;

/** The claim on a branch that lets one runner at a time merge into it. */
export class MergeLock {
  #lease?: Lease;
  /** The last lease, which others may not know to be released yet. */
  #ended?: Lease;

  constructor(
    private readonly ports: { claims: Claims; clock: Clock },
    private readonly branch: string,
    private readonly longestPause: number,
  ) {}

  /** The lease, while this runner holds the lock. */
  get lease(): Lease | undefined {
    return this.#lease?.lost.aborted ? undefined : this.#lease;
  }

  /** Waits for as long as another runner lives and holds the lock. Only one call may be under way at a time. */
  async take(signal: AbortSignal, onWait: (holder: string) => void): Promise<Lease> {
    const { claims, clock } = this.ports;
    await this.released();
    for (let pause = FIRST_PAUSE; ; pause *= 1.5) {
      if (this.lease) return this.lease;
      const claimed = await claims.target(this.branch);
      if (claimed.kind === "held") {
        this.#lease = claimed.lease;
      } else {
        if (pause === FIRST_PAUSE) onWait(claimed.by);
        await clock.sleep(Math.min(pause, this.longestPause), signal);
      }
    }
  }

  /** Releases the lock with the next push, which after a merge is the deletion of its branch. */
  release(): void {
    this.#lease?.releaseSoon();
    this.#ended = this.#lease ?? this.#ended;
    this.#lease = undefined;
  }

  /** Completes a release now. Only the next `take` and the end of the run need that. */
  async released(): Promise<void> {
    await this.#ended?.release();
  }
}
