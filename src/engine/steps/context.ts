import { LeaseLost } from "../../errors.ts";
import type { Engine, Parts } from "../engine.ts";
import type { Lease } from "../../model/ports.ts";
import type { Progress } from "../../model/progress.ts";
import type { Commit, Task } from "../../model/task.ts";

/** What a runner holds while it works on a task. */
export interface Grip {
  lease: Lease;
  /** Aborted when the run stops or the lease is lost. */
  signal: AbortSignal;
  /** Lets another task have the lane, for a step that is about to wait. */
  leaveLane(): void;
}

/** One step on one task. */
export class Turn {
  readonly engine: Engine;
  readonly task: Task;
  readonly grip: Grip;
  #progress: Progress;

  constructor(engine: Engine, { task, progress }: { task: Task; progress: Progress }, grip: Grip) {
    this.engine = engine;
    this.task = task;
    this.grip = grip;
    this.#progress = progress;
  }

  get progress(): Progress {
    return this.#progress;
  }

  /** Saves the changes as one write. */
  update(changes: Partial<Progress>): Promise<void> {
    return this.replace({ ...this.#progress, ...changes });
  }

  /** Runners on one machine share the store, so one that stalled and was overtaken must not save over the other's work. */
  async replace(progress: Progress): Promise<void> {
    const { engine, task } = this;
    const [known, own] = [this.#progress.work?.commit, progress.work?.commit];
    if ((await engine.store.load(task.key)).work?.commit !== known) {
      if (own && own !== known) await shelve(engine, task, own);
      throw new LeaseLost(`Another runner has taken over ${task.name}.`);
    }
    this.#progress = progress;
    await engine.store.save(task.key, progress);
  }

  /** Every write that others can see goes through here, so that a runner that lost its lease stops writing. */
  async write<T>(effect: () => Promise<T>): Promise<T> {
    this.grip.signal.throwIfAborted();
    await this.grip.lease.confirm();
    return effect();
  }

  /** An id for a note or an escalation. A task gets at most one of each kind at a time. */
  newId(kind: string): string {
    return `${kind}-${this.engine.clock.now().toString(36)}-${this.task.change?.notes.length ?? 0}`;
  }

  /** Drops saved work that the task has no use for, and keeps it on a branch for people. */
  async shelveWork(): Promise<void> {
    const { work } = this.#progress;
    if (!work) return;
    if (work.commit !== this.task.change?.head) await shelve(this.engine, this.task, work.commit);
    await this.update({ work: undefined });
  }
}

export async function shelve(
  { store, emit }: Pick<Parts, "store" | "emit">,
  { key, name }: Pick<Task, "key" | "name">,
  commit: Commit,
): Promise<void> {
  const text = `Work on ${name} that was overtaken is kept on the branch ${await store.shelve(key, commit)}.`;
  emit({ type: "notice", level: "warn", task: key, text });
}
