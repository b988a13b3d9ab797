import pLimit from "p-limit";
import type { Clock } from "../../clock.ts";
import { LeaseLost, UserError } from "../../errors.ts";
import type { Lease, Pushed } from "../../model/ports.ts";
import { isFresh, RENEW_MS, type Claim } from "./claim.ts";
import type { Entry, Ledger } from "./claim-store.ts";

/** Replaces the claim for as long as it is still this runner's. */
export type Replace = (claim: Claim | undefined) => Promise<Pushed>;

interface Terms {
  ledger: Ledger;
  clock: Clock;
  ref: string;
  claim: Claim;
  entry: Entry | undefined;
  /** Writes what is to stay behind. */
  leave(replace: Replace): Promise<void>;
  onEnd(last: Entry | undefined): void;
}

export class RefLease implements Lease {
  readonly #terms: Terms;
  readonly #loss = new AbortController();
  readonly #inTurn = pLimit(1);
  // A failed renewal is no fault yet: `confirm` reports it if it comes to matter.
  readonly #timer = setInterval(() => {
    if (this.#inTurn.activeCount === 0) this.#inTurn(() => this.#renew()).catch(() => {});
  }, RENEW_MS).unref();
  #entry: Entry | undefined;
  #renewedAt: number;
  #released = false;

  readonly lost = this.#loss.signal;

  constructor(terms: Terms) {
    this.#terms = terms;
    this.#entry = terms.entry;
    this.#renewedAt = terms.claim.at;
  }

  async confirm(): Promise<void> {
    const stale = (): boolean => !this.lost.aborted && !isFresh(this.#renewedAt, this.#terms.clock.now());
    // A renewal that sat out an outage is old by the time that it arrives.
    while (!this.#released && stale()) await this.#inTurn(() => (stale() ? this.#renew() : undefined));
    this.lost.throwIfAborted();
    if (this.#released) throw new LeaseLost(`${this.#terms.ref} has been released.`);
  }

  async release(): Promise<void> {
    if (this.#released) return;
    this.#released = true;
    clearInterval(this.#timer);
    await this.#inTurn(async () => {
      if (!this.lost.aborted) await this.#terms.leave((claim) => this.#replace(claim));
    }).catch(() => {});
    this.#terms.onEnd(this.#entry);
  }

  async #renew(): Promise<void> {
    if (this.#released) return;
    const { claim, clock, ref } = this.#terms;
    const at = clock.now();
    const result = await this.#replace({ ...claim, at });
    if (result.kind === "refused") throw new UserError(result.why, result.next);
    if (result.kind === "done") {
      this.#renewedAt = at;
    } else {
      clearInterval(this.#timer);
      this.#loss.abort(new LeaseLost(`Another runner has taken over ${ref}.`));
    }
  }

  async #replace(next: Claim | undefined): Promise<Pushed> {
    const { ledger, ref, claim } = this.#terms;
    let result = await ledger.swap(ref, next, this.#entry);
    if (result.kind === "moved") {
      // A renewal that seemed to fail may have arrived after all.
      const found = await ledger.read(ref);
      if (found?.claim?.id === claim.id) result = await ledger.swap(ref, next, found);
    }
    if (result.kind === "done") this.#entry = result.entry;
    return result;
  }
}
