import { LRUCache } from "lru-cache";
import type { Clock } from "../../../clock.ts";
import type { Commit } from "../../../model/task.ts";
import { MINUTE } from "../../../text/units.ts";

/** The heads that GitHub called blocked and then refused to merge. Each refusal doubles the wait before the next try. */
export class ConfirmedBlocks {
  readonly #refusals = new LRUCache<Commit, { at: number; waitMs: number }>({ max: 200 });

  constructor(private readonly clock: Clock) {}

  add(head: Commit): void {
    const last = this.#refusals.get(head);
    this.#refusals.set(head, { at: this.clock.now(), waitMs: last ? last.waitMs * 2 : MINUTE });
  }

  has(head: Commit): boolean {
    const last = this.#refusals.get(head);
    return last !== undefined && this.clock.now() - last.at < last.waitMs;
  }
}
