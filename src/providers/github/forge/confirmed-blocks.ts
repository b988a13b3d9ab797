import { LRUCache } from "lru-cache";
import type { Clock } from "../../../clock.ts";
import type { Commit } from "../../../model/task.ts";
import { MINUTE } from "../../../text/units.ts";

/** The heads that GitHub called blocked and then refused to merge. Each refusal is believed twice as long as the last. */
export class ConfirmedBlocks {
  readonly #refusals = new LRUCache<Commit, { at: number; believedMs: number }>({ max: 200 });

  constructor(private readonly clock: Clock) {}

  add(head: Commit): void {
    const last = this.#refusals.get(head);
    this.#refusals.set(head, { at: this.clock.now(), believedMs: last ? last.believedMs * 2 : MINUTE });
  }

  has(head: Commit): boolean {
    const last = this.#refusals.get(head);
    return last !== undefined && this.clock.now() - last.at < last.believedMs;
  }
}
