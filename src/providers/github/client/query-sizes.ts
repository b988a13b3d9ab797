import { LRUCache } from "lru-cache";
import { MINUTE } from "../../../text/units.ts";

const MAX_HALVINGS = 4;
/** A smaller page would save GitHub little, and cost many requests. */
const SMALLEST_PAGE = 10;
/** An outage can look like a query that is too heavy, so the usual sizes are tried again after this long. */
const REMEMBERED_MS = 10 * MINUTE;

/** Halves the batches and pages of a GraphQL query, by its name, each time that it proves too heavy for GitHub. */
export class QuerySizes {
  readonly #halvings = new LRUCache<string, number>({ max: 100, ttl: REMEMBERED_MS });

  halve(name: string): void {
    this.#halvings.set(name, Math.min((this.#halvings.get(name) ?? 0) + 1, MAX_HALVINGS));
  }

  reduce(name: string, usual: number): number {
    return Math.ceil(usual / 2 ** (this.#halvings.get(name) ?? 0));
  }

  /** A list that is asked for with `first` is read to its end, so its page size is free. One with `last` is left alone. */
  withSmallerPages(name: string, text: string): string {
    return text.replace(/(?<=\bfirst: )\d+/g, (size) =>
      String(Math.max(this.reduce(name, Number(size)), Math.min(Number(size), SMALLEST_PAGE))),
    );
  }
}
