import { count } from "../text/units.ts";

/** The run has used what the user allowed it. */
export class LimitReached extends Error {}

export interface Limits {
  iterations?: number;
  dollars?: number;
  /** Tasks to work on. */
  tasks?: number;
}

/** One iteration, with its part of the money. */
export interface Ration {
  call: number;
  dollars?: number;
  spend(dollars: number): void;
  isSpent(): boolean;
  /** Gives back what is left. */
  end(): void;
}

/** Less than this is a rounding error. */
const DUST = 1e-9;

/** What the run may still spend. */
export class Allowance {
  /** How many calls are about to be under way at once. */
  width = 1;
  readonly #limits: Limits;
  readonly #overspent = new AbortController();
  readonly #tasks = new Set<string>();
  /** What each call that is under way may still spend. A CLI may report its cost only at the end. */
  readonly #reserved = new Map<number, number>();
  #calls = 0;
  #dollars = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Stops the calls that are under way once the money is spent. */
  get signal(): AbortSignal {
    return this.#overspent.signal;
  }

  get #free(): number | undefined {
    const { dollars } = this.#limits;
    if (dollars === undefined) return undefined;
    return [...this.#reserved.values()].reduce((free, part) => free - Math.max(0, part), dollars - this.#dollars);
  }

  /** Why the task may have no further agent call. */
  refusal(key: string): string | undefined {
    const { iterations = Infinity, dollars, tasks = Infinity } = this.#limits;
    if ((this.#free ?? Infinity) < DUST) return `Reached the limit of $${dollars}.`;
    if (this.#calls >= iterations) return `Reached the limit of ${count(iterations, "iteration")}.`;
    return this.#tasks.has(key) || this.#tasks.size < tasks ? undefined : `Stopped after ${count(tasks, "task")}.`;
  }

  /** Counts a task as worked on, if there is room for it. */
  admit(key: string): void {
    if (this.#tasks.size < (this.#limits.tasks ?? 0)) this.#tasks.add(key);
  }

  take(key: string): Ration {
    const refusal = this.refusal(key);
    if (refusal) throw new LimitReached(refusal);
    const call = ++this.#calls;
    const dollars = this.#free && this.#free / Math.max(1, this.width - this.#reserved.size);
    const left = (): number => this.#reserved.get(call) ?? 0;
    this.#reserved.set(call, dollars ?? Infinity);
    return {
      call,
      dollars,
      spend: (amount) => {
        this.#dollars += amount;
        this.#reserved.set(call, left() - amount);
      },
      isSpent: () => left() < DUST,
      end: () => void this.#reserved.delete(call),
    };
  }

  /** Apart from `spend`, so that the call which crosses the limit still gets to give its answer. */
  enforce(): void {
    const { dollars = Infinity } = this.#limits;
    if (this.#dollars >= dollars) this.#overspent.abort(new LimitReached(`Reached the limit of $${dollars}.`));
  }
}
