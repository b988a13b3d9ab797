import type { Claimed, Claims, Lease } from "../../model/ports/state.ts";

/** The claims on tasks that this runner holds. */
export class TaskLeases {
  readonly #leases = new Map<string, Lease>();
  readonly #releases = new Map<string, Promise<void>>();
  readonly #earlyClaims = new Map<string, Promise<unknown>>();

  constructor(private readonly claims: Claims) {}

  get keys(): string[] {
    return [...this.#leases.keys()];
  }

  async take(key: string): Promise<Claimed> {
    await this.#earlyClaims.get(key);
    return this.#take(key);
  }

  /** Claims a task in the background, before it gets a lane. If that fails, `take` tries again and reports why. */
  takeEarly(key: string): void {
    if (this.#earlyClaims.has(key)) return;
    const claiming = Promise.allSettled([this.#take(key)]).then(() => this.#earlyClaims.delete(key));
    this.#earlyClaims.set(key, claiming);
  }

  async #take(key: string): Promise<Claimed> {
    const lease = this.#leases.get(key);
    if (lease && !lease.lost.aborted) return { kind: "held", lease };
    this.release(key);
    await this.#releases.get(key);
    const claimed = await this.claims.task(key);
    if (claimed.kind === "held") this.#leases.set(key, claimed.lease);
    return claimed;
  }

  /** Releases in the background, so that the next task's claim need not wait for it. */
  release(key: string): void {
    const lease = this.#leases.get(key);
    if (!lease) return;
    this.#leases.delete(key);
    this.#releases.set(
      key,
      lease.release().finally(() => this.#releases.delete(key)),
    );
  }

  async releaseAll(): Promise<void> {
    await Promise.all(this.#earlyClaims.values());
    for (const key of this.keys) this.release(key);
    await Promise.all(this.#releases.values());
  }
}
