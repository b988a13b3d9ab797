import type { Emit, TaskView } from "../../events.ts";
import { type Reading, viewOf } from "../observe/observer.ts";
import { isPending } from "../route/step.ts";

/** The latest reading of each task, in the order of work. It announces every change in how a task looks. */
export class TaskStates {
  readonly #emit: Emit;
  readonly #views = new Map<string, TaskView>();
  #readings = new Map<string, Reading>();

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  get readings(): Reading[] {
    return [...this.#readings.values()];
  }

  /** The open tasks that a survey no longer lists. */
  missingFrom(survey: readonly Reading[]): string[] {
    const listed = new Set(survey.map(({ task }) => task.key));
    const open = this.readings.filter(({ step }) => isPending(step));
    return open.map(({ task }) => task.key).filter((key) => !listed.has(key));
  }

  /** Takes a survey, except for the tasks that a worker has observed more recently. */
  replace(survey: readonly Reading[], busy: ReadonlySet<string>): void {
    const before = this.#readings;
    this.#readings = new Map();
    for (const reading of survey) {
      const { key } = reading.task;
      const known = busy.has(key) ? before.get(key) : undefined;
      if (known) this.#readings.set(key, known);
      else this.set(reading);
    }
    for (const [key, reading] of before) {
      if (this.#readings.has(key)) continue;
      if (busy.has(key)) this.#readings.set(key, reading);
      else this.remove(key);
    }
  }

  set(reading: Reading, { working = false } = {}): void {
    this.#readings.set(reading.task.key, reading);
    this.#show({ ...viewOf(reading), ...(working && { state: "working" }) });
  }

  remove(key: string): void {
    const view = this.#views.get(key);
    if (view && view.state !== "done" && view.state !== "ignored") {
      this.#show({ ...view, state: "ignored", why: "It is no longer in scope.", next: undefined });
    }
    this.#views.delete(key);
    this.#readings.delete(key);
  }

  #show(view: TaskView): void {
    if (JSON.stringify(view) === JSON.stringify(this.#views.get(view.key))) return;
    this.#views.set(view.key, view);
    this.#emit({ type: "task-changed", task: view });
  }
}
