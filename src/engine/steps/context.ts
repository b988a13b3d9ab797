import { LeaseLost } from "../../errors.ts";
import type { Lease } from "../../model/ports/state.ts";
import type { Progress } from "../../model/progress.ts";
import type { Commit, Task } from "../../model/task.ts";
import type { Engine } from "../engine.ts";

/** What a runner holds while it works on a task. */
export interface TaskLock {
  lease: Lease;
  /** Aborted when the run stops or the lease is lost. */
  signal: AbortSignal;
  /** Lets another task have the lane, for a step that is about to wait. */
  leaveLane(): void;
}

/** The ports that every step has, and those that it names. */
export type Ports<Used extends keyof Engine = never> = Pick<Engine, "store" | "clock" | "emit" | Used>;

export type WorktreePorts = "repository" | "workspace";

/** One step on one task. `Used` names the ports that the step may use. */
export class StepContext<Used extends keyof Engine = never> {
  readonly task: Task;
  #progress: Progress;

  constructor(
    readonly ports: Ports<Used>,
    { task, progress }: { task: Task; progress: Progress },
    readonly lock: TaskLock,
  ) {
    this.task = task;
    this.#progress = progress;
  }

  get progress(): Progress {
    return this.#progress;
  }

  /** Saves changes to the task's progress as one write. */
  update(changes: Partial<Progress>): Promise<void> {
    return this.replace({ ...this.#progress, ...changes });
  }

  /** Runners on one machine share the store, so one that stalled and lost its claim must not save over the other's work. */
  async replace(progress: Progress): Promise<void> {
    const { ports, task } = this;
    const [known, own] = [this.#progress.work?.commit, progress.work?.commit];
    if ((await ports.store.load(task.key)).work?.commit !== known) {
      if (own && own !== known) await shelve(ports, task, own, "another runner took over");
      throw new LeaseLost(`Another runner has taken over ${task.name}.`);
    }
    this.#progress = progress;
    await ports.store.save(task.key, progress);
  }

  /** Every write that others can see goes through here, so that a runner that lost its lease stops writing. */
  async write<T>(effect: () => Promise<T>): Promise<T> {
    this.lock.signal.throwIfAborted();
    await this.lock.lease.confirm();
    return effect();
  }

  /** An id for a note or an escalation. A task gets at most one of each kind at a time. */
  newId(kind: string): string {
    return `${kind}-${this.ports.clock.now().toString(36)}-${this.task.change?.notes.length ?? 0}`;
  }

  /** Drops the task's saved work, and keeps it on a branch for people. `because` is a clause that says why. */
  async shelveWork(because: string): Promise<void> {
    const { work } = this.#progress;
    if (!work) return;
    if (work.commit !== this.task.change?.head) await shelve(this.ports, this.task, work.commit, because);
    await this.update({ work: undefined });
  }

  /** Runs `work` between the events that mark a step's start and end. */
  async announce<T>(start: { step: string; why: string; lane?: number }, work: () => Promise<T>): Promise<T> {
    const { emit } = this.ports;
    emit({ type: "step-started", task: this.task.key, ...start });
    try {
      return await work();
    } finally {
      emit({ type: "step-ended", task: this.task.key, step: start.step });
    }
  }
}

export async function shelve(
  { store, emit }: Pick<Engine, "store" | "emit">,
  { key, name }: Pick<Task, "key" | "name">,
  commit: Commit,
  because: string,
): Promise<void> {
  const text = `Work on ${name} is set aside on the branch ${await store.shelve(key, commit)}, because ${because}.`;
  emit({ type: "notice", level: "warn", task: key, text });
}
