import type { Spending } from "../model/ports/state.ts";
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
  /** Gives back what is left. A call that Ralph `cutOff` before it reported a cost is counted at an estimate. */
  end(how?: { cutOff: boolean }): void;
}

const ROUNDING_ERROR = 1e-9;
/** The part of the limit at which a call is estimated before any call has reported its cost. */
const FIRST_ESTIMATE = 0.1;

/** What the run may still spend. */
export class Budget {
  /** How many calls are about to be under way at once. */
  width = 1;
  readonly #overspent = new AbortController();
  readonly #tasks = new Set<string>();
  /** What each call that is under way may still spend. A CLI may report its cost only at the end. */
  readonly #reserved = new Map<number, number>();
  /** The likely cost of each call that is under way and has reported none. After a crash, it counts as spent. */
  readonly #estimates = new Map<number, number>();
  readonly #priced = { calls: 0, dollars: 0 };
  #closed?: { why: string; onIdle: () => void };
  #calls = 0;
  #dollars: number;

  constructor(
    private readonly limits: RunLimits,
    private readonly spending?: Spending,
  ) {
    this.#dollars = spending?.before ?? 0;
  }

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
    const isOneTooMany = advancesTask(step) && !step.reverses && !this.#tasks.has(key) && this.#tasks.size >= tasks;
    if (isOneTooMany) return `Stopped after ${count(tasks, "task")}.`;
    // The bot's reviews cost money too, though the forge does not say how much.
    const { dollars = Infinity } = this.limits;
    if (step.kind === "ask-bot" && this.#dollars >= dollars) return `Reached the limit of $${dollars}.`;
    return callsAgent(step) ? this.#callRefusal() : undefined;
  }

  /** Allows no further call, and runs `onIdle` once the calls under way have ended. */
  close(why: string, onIdle: () => void): void {
    this.#closed = { why, onIdle };
    if (this.#reserved.size === 0) onIdle();
  }

  #callRefusal(): string | undefined {
    if (this.#closed) return this.#closed.why;
    const { iterations = Infinity, dollars } = this.limits;
    if ((this.#free ?? Infinity) < ROUNDING_ERROR) return `Reached the limit of $${dollars}.`;
    return this.#calls >= iterations ? `Reached the limit of ${count(iterations, "iteration")}.` : undefined;
  }

  /** Counts the task against the limit on tasks, if this step is work on it. */
  admit(key: string, step: ActiveStep): void {
    if (this.limits.tasks !== undefined && advancesTask(step) && !step.reverses) this.#tasks.add(key);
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
    const estimate = Math.min(this.#estimate(), dollars ?? 0);
    // A call starts only once a crash could no longer make Ralph forget it.
    this.spending?.record(this.#likelySpent() + estimate);
    this.#estimates.set(call, estimate);
    this.#reserved.set(call, dollars ?? Infinity);
    return {
      call,
      dollars,
      spend: (amount) => {
        this.#dollars += amount;
        this.#priced.dollars += amount;
        if (this.#estimates.delete(call)) this.#priced.calls++;
        this.#reserved.set(call, left() - amount);
        this.#recordIfPossible();
      },
      isSpent: () => left() < ROUNDING_ERROR,
      end: (how) => {
        if (how?.cutOff) this.#dollars += this.#estimates.get(call) ?? 0;
        this.#reserved.delete(call);
        if (this.#estimates.delete(call)) this.#recordIfPossible();
        if (this.#reserved.size === 0) this.#closed?.onIdle();
      },
    };
  }

  #estimate(): number {
    const { calls, dollars } = this.#priced;
    return calls > 0 ? dollars / calls : (this.limits.dollars ?? 0) * FIRST_ESTIMATE;
  }

  #likelySpent(): number {
    return [...this.#estimates.values()].reduce((sum, estimate) => sum + estimate, this.#dollars);
  }

  #recordIfPossible(): void {
    try {
      this.spending?.record(this.#likelySpent());
    } catch {
      // An answer that is paid for must not be lost to a full disk. `take` reports the failure before the next call.
    }
  }

  /** Stops the other calls if the money is spent. `spend` does not, so that the call which crosses the limit can answer. */
  enforce(): void {
    const { dollars = Infinity } = this.limits;
    if (this.#dollars >= dollars) this.#overspent.abort(new LimitReached(`Reached the limit of $${dollars}.`));
  }
}
