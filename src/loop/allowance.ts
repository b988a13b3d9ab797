import { count } from "../text/units.ts";

/** The run has used what the user allowed it. */
export class LimitReached extends Error {}

export interface Limits {
  iterations?: number;
  dollars?: number;
  /** Tasks to work on. */
  tasks?: number;
}

/** What the run may still spend. */
export class Allowance {
  readonly #limits: Limits;
  readonly #overspent = new AbortController();
  readonly #tasks = new Set<string>();
  #calls = 0;
  #dollars = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Stops the calls that are under way once the money is spent. */
  get signal(): AbortSignal {
    return this.#overspent.signal;
  }

  get dollarsLeft(): number | undefined {
    return this.#limits.dollars === undefined ? undefined : this.#limits.dollars - this.#dollars;
  }

  /** Why the task may have no further agent call. */
  refusal(key: string): string | undefined {
    const { iterations = Infinity, dollars = Infinity, tasks = Infinity } = this.#limits;
    if (this.#dollars >= dollars) return `Reached the limit of $${dollars}.`;
    if (this.#calls >= iterations) return `Reached the limit of ${count(iterations, "iteration")}.`;
    return this.#tasks.has(key) || this.#tasks.size < tasks ? undefined : `Stopped after ${count(tasks, "task")}.`;
  }

  /** Counts a task as worked on, if there is room for it. */
  admit(key: string): void {
    if (this.#tasks.size < (this.#limits.tasks ?? 0)) this.#tasks.add(key);
  }

  /** Takes one iteration and returns its number. */
  take(key: string): number {
    const refusal = this.refusal(key);
    if (refusal) throw new LimitReached(refusal);
    return ++this.#calls;
  }

  spend(dollars: number): void {
    this.#dollars += dollars;
  }

  /** Apart from `spend`, so that the call which crosses the limit still gets to give its answer. */
  enforce(): void {
    const { dollars = Infinity } = this.#limits;
    if (this.#dollars >= dollars) this.#overspent.abort(new LimitReached(`Reached the limit of $${dollars}.`));
  }
}
