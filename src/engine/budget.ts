import { count } from "../text/units.ts";
import { type ActiveStep, advancesTask, callsAgent } from "./route/step.ts";

/** The run has used what the user allowed it. */
export class LimitReached extends Error {}

export interface RunLimits {
  iterations?: number;
  dollars?: number;
  /** Tasks to work on. */
  tasks?: number;
}

/** One agent call, with its part of the money. */
export interface CallBudget {
  call: number;
  dollars?: number;
  spend(dollars: number): void;
  isSpent(): boolean;
  /** Gives back what is left. */
  end(): void;
}

const ROUNDING_ERROR = 1e-9;

/** What the run may still spend. */
export class Budget {
  /** How many calls are about to be under way at once. */
  width = 1;
  readonly #overspent = new AbortController();
  readonly #tasks = new Set<string>();
  /** What each call that is under way may still spend. A CLI may report its cost only at the end. */
  readonly #reserved = new Map<number, number>();
  #calls = 0;
  #dollars = 0;

  constructor(private readonly limits: RunLimits) {}

  /** Stops the calls that are under way once the money is spent. */
  get signal(): AbortSignal {
    return this.#overspent.signal;
  }

  get #free(): number | undefined {
    const { dollars } = this.limits;
    if (dollars === undefined) return undefined;
    return [...this.#reserved.values()].reduce((free, part) => free - Math.max(0, part), dollars - this.#dollars);
  }

  /** Why the task may not take this step. */
  refusal(key: string, step: ActiveStep): string | undefined {
    const { tasks = Infinity } = this.limits;
    const isOneTooMany = advancesTask(step) && !this.#tasks.has(key) && this.#tasks.size >= tasks;
    if (isOneTooMany) return `Stopped after ${count(tasks, "task")}.`;
    return callsAgent(step) ? this.#callRefusal() : undefined;
  }

  #callRefusal(): string | undefined {
    const { iterations = Infinity, dollars } = this.limits;
    if ((this.#free ?? Infinity) < ROUNDING_ERROR) return `Reached the limit of $${dollars}.`;
    return this.#calls >= iterations ? `Reached the limit of ${count(iterations, "iteration")}.` : undefined;
  }

  /** Counts the task against the limit on tasks, if this step is work on it. */
  admit(key: string, step: ActiveStep): void {
    if (this.limits.tasks !== undefined && advancesTask(step)) this.#tasks.add(key);
  }

  /** Stops counting a task that turned out to be another runner's. */
  dismiss(key: string): void {
    this.#tasks.delete(key);
  }

  /** Starts an agent call, or throws `LimitReached`. */
  take(): CallBudget {
    const refusal = this.#callRefusal();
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
      isSpent: () => left() < ROUNDING_ERROR,
      end: () => void this.#reserved.delete(call),
    };
  }

  /** Apart from `spend`, so that the call which crosses the limit still gets to give its answer. */
  enforce(): void {
    const { dollars = Infinity } = this.limits;
    if (this.#dollars >= dollars) this.#overspent.abort(new LimitReached(`Reached the limit of $${dollars}.`));
  }
}
