import type { Emit, TargetView, TaskView } from "../../events.ts";
import { openChange, type Task } from "../../model/task.ts";
import { type Observation, viewOf } from "../observe/observer.ts";
import { isPending } from "../route/step.ts";
import { botReviews } from "../route/verdicts.ts";

function unmergedBranch({ task, progress, step }: Observation): string | undefined {
  const hasWork = progress.work !== undefined || openChange(task) !== undefined;
  return hasWork && step.kind !== "done" && step.kind !== "finish" ? task.branch.name : undefined;
}

/** The latest observation of each task, in the order of work. It announces every change in how a task looks. */
export class TaskStates {
  readonly #emit: Emit;
  readonly #views = new Map<string, TaskView>();
  /** The id of the bot's review that was last announced for each task. */
  readonly #botReviews = new Map<string, string>();
  #targetView?: TargetView;
  #observations = new Map<string, Observation>();

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  get observations(): Observation[] {
    return [...this.#observations.values()];
  }

  get(key: string): Observation | undefined {
    return this.#observations.get(key);
  }

  hasDependents(key: string): boolean {
    return this.observations.some(({ task }) => task.dependencies.some((dependency) => dependency.key === key));
  }

  /** The open tasks that the backlog no longer lists. */
  missingFrom(listing: readonly Observation[]): string[] {
    const listed = new Set(listing.map(({ task }) => task.key));
    const open = this.observations.filter(({ step }) => isPending(step));
    return open.map(({ task }) => task.key).filter((key) => !listed.has(key));
  }

  /** Takes a new listing of the backlog, except for the tasks that a worker has observed more recently. */
  replace(listing: readonly Observation[], busy: ReadonlySet<string>): void {
    const before = this.#observations;
    this.#observations = new Map();
    for (const observation of listing) {
      const { key } = observation.task;
      const known = busy.has(key) ? before.get(key) : undefined;
      if (known) this.#observations.set(key, known);
      else this.set(observation);
    }
    for (const [key, observation] of before) {
      if (this.#observations.has(key)) continue;
      if (busy.has(key)) this.#observations.set(key, observation);
      else this.remove(key);
    }
  }

  set(observation: Observation, { working = false } = {}): void {
    this.#observations.set(observation.task.key, observation);
    this.#show({ ...viewOf(observation), branch: unmergedBranch(observation), ...(working && { state: "working" }) });
    this.#showBotReview(observation.task);
  }

  remove(key: string): void {
    const view = this.#views.get(key);
    if (view && view.state !== "done" && view.state !== "ignored") {
      this.#show({ ...view, state: "ignored", why: "It is no longer in scope.", next: undefined });
    }
    this.#views.delete(key);
    this.#botReviews.delete(key);
    this.#observations.delete(key);
  }

  showTarget(view: TargetView | undefined): void {
    if (!view || JSON.stringify(view) === JSON.stringify(this.#targetView)) return;
    this.#targetView = view;
    this.#emit({ type: "target-changed", target: view });
  }

  #showBotReview(task: Task): void {
    const change = openChange(task);
    const review = change && botReviews(change.notes).at(-1);
    if (!review || !("commit" in review) || review.commit !== change.head) return;
    if (review.id === this.#botReviews.get(task.key)) return;
    this.#botReviews.set(task.key, review.id);
    const approved = review.kind === "verdict" ? review.approved : undefined;
    this.#emit({ type: "bot-reviewed", task: task.key, commit: change.head, approved, text: review.text });
  }

  #show(view: TaskView): void {
    if (JSON.stringify(view) === JSON.stringify(this.#views.get(view.key))) return;
    this.#views.set(view.key, view);
    this.#emit({ type: "task-changed", task: view });
  }
}
