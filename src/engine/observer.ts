import picomatch from "picomatch";
import type { Clock } from "../clock.ts";
import type { TaskView } from "../events.ts";
import { CHECKS_SETTLE, type Policy } from "../model/policy.ts";
import type { ProgressStore, Repository, Source } from "../model/ports.ts";
import { noProgress, type Progress } from "../model/progress.ts";
import { findCycles } from "./route/dependency-cycles.ts";
import { route } from "./route/task.ts";
import type { Situation } from "./route/situation.ts";
import { isMove, type Step } from "./route/step.ts";
import { isSettled, openChange, type Task } from "../model/task.ts";

/** A task, and what routing makes of it. */
export interface Reading {
  task: Task;
  progress: Progress;
  step: Step;
}

interface Eyes {
  source: Source;
  store: ProgressStore;
  repository: Repository;
  policy: Policy;
  clock: Clock;
}

/** Gathers each task's situation and routes it. It writes nothing, so `status` and a dry run use it too. */
export class Observer {
  readonly #eyes: Eyes;
  readonly #isProtected: (path: string) => boolean;
  readonly #waits = new Map<string, { phase: string; since: number; clearAt: number }>();
  readonly #parked = new Map<string, { why: string; next: string; state: string }>();
  #cycles = new Map<string, string[]>();
  #botAvailable: boolean;

  constructor(eyes: Eyes) {
    this.#eyes = eyes;
    this.#isProtected = picomatch([...eyes.policy.protect], { dot: true, nocase: true });
    this.#botAvailable = eyes.source.bot !== undefined;
  }

  /** The whole backlog in the order of work: open changes come before new tasks. */
  async survey(recheck: readonly string[] = []): Promise<Reading[]> {
    const { source, store } = this.#eyes;
    const tasks = await source.backlog.list(recheck);
    const listed = new Set(tasks.map(({ key }) => key));
    const saved = new Map<string, Progress>();
    for (const key of await store.keys()) saved.set(key, await store.load(key));
    // GitHub can close an issue and delete its branch on merging, which leaves nothing to list after a crash.
    for (const [key, { landing }] of saved) {
      const task = landing === undefined || listed.has(key) ? undefined : await source.backlog.read(key);
      if (task) tasks.push(task);
    }
    for (const memory of [this.#waits, this.#parked]) {
      for (const key of memory.keys()) if (!listed.has(key)) memory.delete(key);
    }
    this.#cycles = findCycles(tasks);

    const started = tasks.filter(({ change }) => change && change.state !== "closed");
    await source.forge.fetch(started.flatMap(commitsToCompare));
    const readings: Reading[] = [];
    for (const task of new Set([...started, ...tasks])) readings.push(await this.#see(task, saved.get(task.key)));
    return readings;
  }

  /** One task as it is now. */
  async read(key: string): Promise<Reading | undefined> {
    const { source, store } = this.#eyes;
    const task = await source.backlog.read(key);
    if (!task) return undefined;
    await source.forge.fetch([
      task.target.head,
      ...(task.branch.head ? [task.branch.head] : []),
      ...commitsToCompare(task),
    ]);
    return this.#see(task, await store.load(key));
  }

  /** Leaves the task for a person until anything about it changes, its target included. */
  park(task: Task, { why, next }: { why: string; next: string }): void {
    this.#parked.set(task.key, { why, next, state: JSON.stringify(task) });
  }

  dismissBot(): void {
    this.#botAvailable = false;
  }

  async #see(task: Task, progress = noProgress): Promise<Reading> {
    const now = this.#eyes.clock.now();
    const parked = this.#parked.get(task.key);
    const situation: Situation = {
      task,
      progress,
      cycle: this.#cycles.get(task.key),
      ...(await this.#compare(task)),
      ...this.#waited(task, progress, now),
      botAvailable: this.#botAvailable,
      parked: parked && parked.state === JSON.stringify(task) ? { why: parked.why, next: parked.next } : undefined,
      now,
    };
    return { task, progress, step: route(situation, this.#eyes.policy) };
  }

  async #compare(task: Task): Promise<Pick<Situation, "conflicts" | "behind" | "protectedPaths">> {
    const { repository } = this.#eyes;
    const [target, head] = commitsToCompare(task);
    if (!target || !head) return { conflicts: false, behind: false, protectedPaths: [] };
    const [{ conflicts }, upToDate, paths] = await Promise.all([
      repository.merge(target, head),
      repository.contains(head, target),
      repository.changedPaths(target, head),
    ]);
    return {
      conflicts: conflicts.length > 0,
      behind: !upToDate,
      protectedPaths: paths.filter((path) => this.#isProtected(path)),
    };
  }

  /** Timed by this machine's clock alone. A change that was there before the run has had its time to settle. */
  #waited(task: Task, { rerun }: Progress, now: number): Pick<Situation, "waitedMs" | "unclearMs"> {
    const change = openChange(task);
    const phase = [task.branch.head, change?.head, change?.draft, change?.mergeability === "queued", rerun?.at].join();
    const known = this.#waits.get(task.key);
    const start = known ? now : now - CHECKS_SETTLE;
    const since = known?.phase === phase ? known.since : start;
    const clearAt = known && change && !isSettled(change) ? known.clearAt : now;
    this.#waits.set(task.key, { phase, since, clearAt });
    return { waitedMs: now - since, unclearMs: now - clearAt };
  }
}

function commitsToCompare(task: Task): string[] {
  const change = openChange(task);
  return change ? [task.target.head, change.head] : [];
}

export function viewOf({ task, step }: Pick<Reading, "task" | "step">): TaskView {
  const states = {
    wait: "waiting",
    blocked: "blocked",
    person: "needs-person",
    done: "done",
    ignored: "ignored",
  } as const;
  const moving = step.kind === "halt" ? "needs-person" : "ready";
  return {
    key: task.key,
    name: task.name,
    title: task.title,
    url: task.url,
    changeUrl: task.change?.url,
    dependencies: task.dependencies.map(({ key }) => key),
    state: isMove(step) ? moving : states[step.kind],
    why: step.why,
    next: "next" in step ? step.next : undefined,
  };
}
