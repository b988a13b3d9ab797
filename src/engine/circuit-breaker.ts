import { MAX_STREAK } from "../model/policy.ts";
import type { Cause } from "../model/progress.ts";

/** Notices when task after task fails in one way, before a broken agent has blocked the whole backlog. */
export class CircuitBreaker {
  #cause?: Cause | "error";
  readonly #tasks = new Set<string>();

  /** True once the failure is one too many. */
  add(task: string, cause: Cause | "error"): boolean {
    if (cause !== this.#cause) this.reset();
    this.#cause = cause;
    return this.#tasks.add(task).size >= MAX_STREAK;
  }

  reset(): void {
    this.#tasks.clear();
  }
}
