import type { Clock } from "../../clock.ts";
import type { Backlog } from "../../model/ports/source.ts";
import type { Task } from "../../model/task.ts";
import { withSignals } from "../../signals.ts";

/** In milliseconds. A task is read just before each step, so looking again any sooner would only spend requests. */
const SHORTEST_POLL = 3000;

/** The reason with which a step is aborted once its task has been closed or held. */
export class TaskWithdrawn extends Error {}

/** Why an agent must not go on with the task as it is now. */
function whyWithdrawn(task: Task | undefined): string | undefined {
  if (!task) return "It is no longer in scope.";
  return task.closed ? "It was closed." : task.hold?.kind === "answered" ? undefined : task.hold?.why;
}

/** Polls the backlog while agents are at work, and stops those whose task a person closes or holds. */
export class CallWatcher {
  readonly #steps = new Map<string, AbortController>();
  #polling = new AbortController();

  constructor(
    private readonly backlog: Backlog,
    private readonly clock: Clock,
    private readonly poll: number,
  ) {}

  /** Runs `work` with a signal that follows `stop`, and is aborted with `TaskWithdrawn` too. */
  async during<T>(key: string, stop: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const withdrawn = new AbortController();
    if (this.#steps.size === 0) void this.#pollUntil((this.#polling = new AbortController()).signal);
    this.#steps.set(key, withdrawn);
    try {
      return await withSignals([stop, withdrawn.signal], work);
    } finally {
      this.#steps.delete(key);
      if (this.#steps.size === 0) this.#polling.abort();
    }
  }

  async #pollUntil(idle: AbortSignal): Promise<void> {
    while (!idle.aborted) {
      try {
        await this.clock.sleep(Math.max(this.poll, SHORTEST_POLL), idle);
        await this.#look();
      } catch {
        // A failed read is no reason to stop an agent. If the fault lasts, the scheduler's own reads report it.
      }
    }
  }

  async #look(): Promise<void> {
    const listed = new Map((await this.backlog.list([])).map((task) => [task.key, task]));
    for (const [key, step] of this.#steps) {
      // The listing may be older than the step, and leaves out closed tasks, so a fresh read decides.
      const why = whyWithdrawn(listed.get(key)) && whyWithdrawn(await this.backlog.read(key));
      if (why) step.abort(new TaskWithdrawn(why));
    }
  }
}
