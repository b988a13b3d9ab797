import pLimit from "p-limit";
import { type Clock, stopwatch } from "../../clock.ts";
import { LeaseLost, UserError } from "../../errors.ts";
import type { Pushed } from "../../model/ports/source.ts";
import type { Lease } from "../../model/ports/state.ts";
import { isFresh, type Claim } from "./claim-format.ts";
import type { StoredClaim, ClaimStore } from "./claim-store.ts";

/** Replaces the claim, provided that it is still this runner's. */
export type ReplaceClaim = (claim: Claim | undefined) => Promise<Pushed>;

interface LeaseOptions {
  store: ClaimStore;
  clock: Clock;
  ref: string;
  claim: Claim;
  stored: StoredClaim | undefined;
  /** The time since the claim was sent. */
  age: () => number;
  /** Writes what the ref holds once the lease is released. */
  writeRelease(replace: ReplaceClaim): Promise<void>;
  onEnd(last: StoredClaim | undefined): void;
}

/** Keeps a claim alive by renewing it, and reports when another runner has taken it. */
export class RefLease implements Lease {
  readonly #loss = new AbortController();
  readonly #serially = pLimit(1);
  /** Aborted to send at once a write that waits to share a push. */
  #hurry = new AbortController();
  #stored: StoredClaim | undefined;
  /** This counts sleep, because other runners' clocks go on meanwhile. */
  #sinceRenewal: () => number;
  #released?: Promise<void>;

  readonly lost = this.#loss.signal;

  constructor(private readonly options: LeaseOptions) {
    this.#stored = options.stored;
    this.#sinceRenewal = options.age;
  }

  /** A failed renewal is ignored here. `confirm` renews again before the next write, and reports a failure. */
  renewSoon(): void {
    if (this.#released || this.lost.aborted || this.#serially.activeCount > 0) return;
    const { signal } = (this.#hurry = new AbortController());
    this.#serially(() => this.#renew(signal)).catch(() => {});
  }

  async confirm(): Promise<void> {
    const stale = (): boolean => !this.lost.aborted && !isFresh(this.#sinceRenewal());
    // A renewal that waited through an outage may be stale by the time that it succeeds, so this repeats.
    while (!this.#released && stale()) {
      this.#hurry.abort();
      await this.#serially(() => (stale() ? this.#renew() : undefined));
    }
    this.lost.throwIfAborted();
    if (this.#released) throw new LeaseLost(`${this.options.ref} has been released.`);
  }

  releaseSoon(): void {
    this.#released ??= this.#release();
  }

  release(): Promise<void> {
    this.#released ??= this.#release();
    this.#hurry.abort();
    return this.#released;
  }

  async #release(): Promise<void> {
    // A renewal that still waits for a push goes first.
    this.#hurry.abort();
    const { signal } = (this.#hurry = new AbortController());
    await this.#serially(async () => {
      if (!this.lost.aborted) await this.options.writeRelease((claim) => this.#replace(claim, signal));
    }).catch(() => {});
    this.options.onEnd(this.#stored);
  }

  async #renew(hurry?: AbortSignal): Promise<void> {
    if (this.#released) return;
    const { claim, clock, ref } = this.options;
    const age = stopwatch(clock);
    const result = await this.#replace({ ...claim, at: clock.wallTime() }, hurry);
    if (result.kind === "refused") throw new UserError(result.why, result.next);
    if (result.kind === "done") {
      this.#sinceRenewal = age;
    } else {
      this.#loss.abort(new LeaseLost(`Another runner has taken over ${ref}.`));
    }
  }

  async #replace(next: Claim | undefined, hurry: AbortSignal | undefined): Promise<Pushed> {
    const { store, ref, claim } = this.options;
    let result = await store.swap(ref, next, this.#stored, hurry);
    if (result.kind === "moved") {
      // An earlier renewal that seemed to fail may have reached the remote, and then the claim is still this runner's.
      const found = await store.read(ref);
      if (found?.claim?.id === claim.id) result = await store.swap(ref, next, found);
    }
    if (result.kind === "done") this.#stored = result.stored;
    return result;
  }
}
