import picomatch from "picomatch";
import type { TaskView } from "../../events.ts";
import { CHECKS_SETTLE } from "../../model/policy.ts";
import type { Workspace } from "../../model/ports/workspace.ts";
import { noProgress, type Progress } from "../../model/progress.ts";
import { type Commit, isMergeabilityKnown, openChange, type Task } from "../../model/task.ts";
import { findCycles } from "../route/dependency-cycles.ts";
import { currentReversal } from "../route/reversal.ts";
import type { Situation } from "../route/situation.ts";
import { awaitedBy, isActive, type Step } from "../route/step.ts";
import type { TargetHealth } from "../route/target/health.ts";
import { routeTask } from "../route/task.ts";
import { RunMemory } from "../run-memory.ts";
import { concernsOneTask, reasonOf } from "../task-errors.ts";
import { ConflictOrder } from "./conflict-order.ts";
import { commitsToCompare, readGitFacts } from "./git-facts.ts";
import { readReversalFacts } from "./reversal.ts";
import { type ObserverPorts, TargetObserver } from "./target.ts";

/** A task, and the step that routing chose for it. */
export interface Observation {
  task: Task;
  progress: Progress;
  step: Step;
}

/** Gathers each task's situation and routes it. It writes nothing, so `status` and a dry run use it too. */
export class Observer {
  readonly target: TargetObserver;
  readonly #isProtected: (path: string) => boolean;
  readonly #conflicts: ConflictOrder;
  readonly #waits = new Map<string, { phase: string; since: number; clearAt: number }>();
  #cycles = new Map<string, string[]>();

  constructor(
    private readonly ports: ObserverPorts,
    private readonly memory = new RunMemory(),
    passes?: Pick<Workspace, "hasPassed">,
  ) {
    this.target = new TargetObserver(ports, memory.target, passes);
    this.#conflicts = new ConflictOrder(ports.repository);
    const matches = picomatch([...ports.policy.protect], { dot: true, nocase: true });
    this.#isProtected = (path) => matches(path);
  }

  /** The whole backlog in the order of work: open changes come before new tasks. */
  async observeAll(recheck: readonly string[] = []): Promise<Observation[]> {
    const { source, store } = this.ports;
    const tasks = await source.backlog.list(recheck);
    const listed = new Set(tasks.map(({ key }) => key));
    const saved = new Map<string, Progress>();
    const unreadable = new Map<string, Step>();
    for (const key of await store.keys()) {
      try {
        saved.set(key, await store.load(key));
      } catch (error) {
        unreadable.set(key, stepAfter(error));
      }
    }
    // A forge can close a task and delete its branch on merging, which leaves nothing to list after a crash.
    const landing = [...saved].flatMap(([key, progress]) => (progress.landing === undefined ? [] : key));
    await this.target.checks.refresh(tasks);
    for (const key of new Set([...landing, ...this.target.checks.revertedKeys])) {
      const task = listed.has(key) ? undefined : await source.backlog.read(key);
      if (task) tasks.push(task);
      listed.add(key);
    }
    this.memory.keepOnly(listed);
    this.#conflicts.keepOnly(listed);
    for (const key of this.#waits.keys()) if (!listed.has(key)) this.#waits.delete(key);
    this.#cycles = findCycles(tasks);

    await source.forge.fetch(tasks.flatMap((task) => commitsToCompare(task, saved.get(task.key))));
    const started = tasks.filter(({ change }) => change && change.state !== "closed");
    const inOrder = [...new Set([...started, ...tasks])].map((task) => ({ task, progress: saved.get(task.key) }));
    const routed = await this.routeAll(inOrder);
    return routed.map(({ task, progress, step }) => ({ task, progress, step: unreadable.get(task.key) ?? step }));
  }

  /** Routes tasks as they were last read, with what is known of the target now. */
  async routeAll(read: readonly { task: Task; progress?: Progress }[]): Promise<Observation[]> {
    const healthAt = new Map<Commit, TargetHealth>();
    const route = async ({ task, progress }: (typeof read)[number]): Promise<Observation> => {
      const health = healthAt.get(task.target.head) ?? (await this.target.healthFor(task));
      healthAt.set(task.target.head, health);
      return this.#route(task, health, progress).catch((error: unknown): Observation => {
        // Git may fail on one task's commits, and the other tasks can go on all the same.
        this.#conflicts.forget(task.key);
        return { task, progress: progress ?? noProgress, step: stepAfter(error) };
      });
    };
    const observations: Observation[] = [];
    for (const each of read) observations.push(await route(each));
    // A task may wait for a change that was routed after it and turned out to have stopped, so it is routed again.
    for (const [index, observation] of observations.entries()) {
      if (awaitedBy(observation.step)) observations[index] = await route(observation);
    }
    return observations;
  }

  /** One task as it is now, with the commits that a step on it needs. `withTarget` reads the target's checks again too. */
  async observe(key: string, { withTarget = false } = {}): Promise<Observation | undefined> {
    const { source, store } = this.ports;
    const task = await source.backlog.read(key);
    if (!task) return undefined;
    const { checks } = this.target;
    if (withTarget || task.change?.basis?.reversal || checks.health.reverting.includes(key)) await checks.refresh();
    await source.forge.fetch([task.target.head, task.branch.head ?? [], openChange(task)?.head ?? []].flat());
    return this.#route(task, await this.target.healthFor(task), await store.load(key));
  }

  async #route(task: Task, health: TargetHealth, progress = noProgress): Promise<Observation> {
    const { source, repository, policy, clock } = this.ports;
    const now = clock.now();
    const reversal = currentReversal(task, health);
    if (reversal) await source.forge.fetch([task.target.head, task.branch.head ?? []].flat());
    const place = await this.#conflicts.placeOf(task);
    const situation: Situation = {
      task,
      progress,
      health,
      reversal: reversal && (await readReversalFacts(repository, task, reversal)),
      landedUngated: await this.target.landedUngated(task, progress),
      cycle: this.#cycles.get(task.key),
      ...(await readGitFacts(repository, task, progress, this.#isProtected)),
      ...this.#waited(task, progress, now),
      botAvailable: source.bot !== undefined && !this.memory.botDismissed,
      targetTooBusy: this.memory.isTargetTooBusy(task, now),
      parked: this.memory.parkedReason(task, now),
      now,
    };
    const step = routeTask({ ...situation, ahead: place.ahead() }, policy);
    place.record(step);
    return { task, progress, step };
  }

  /** Waits are timed by this machine's clock alone. A change that was there before the run has had time to settle. */
  #waited(task: Task, { rerun, edited, botAsked }: Progress, now: number): Pick<Situation, "waitedMs" | "unclearMs"> {
    const change = openChange(task);
    const phase = [
      task.branch.head,
      change?.head,
      change?.draft,
      change?.mergeability === "queued",
      rerun?.at,
      edited?.at,
      botAsked?.at,
    ].join();
    const known = this.#waits.get(task.key);
    const start = known ? now : now - CHECKS_SETTLE;
    const since = known?.phase === phase ? known.since : start;
    const clearAt = known && change && !isMergeabilityKnown(change) ? known.clearAt : now;
    this.#waits.set(task.key, { phase, since, clearAt });
    return { waitedMs: now - since, unclearMs: now - clearAt };
  }
}

/** Leaves a task for a person after an error that concerns it alone. Any other error is thrown again. */
function stepAfter(error: unknown): Step {
  if (!concernsOneTask(error)) throw error;
  return { kind: "person", ...reasonOf(error) };
}

const IDLE_STATES = {
  wait: "waiting",
  blocked: "blocked",
  person: "needs-person",
  done: "done",
  ignored: "ignored",
} as const;

export function viewOf({ task, step }: Pick<Observation, "task" | "step">): TaskView {
  // A task that only waits for the target's first gate is as good as ready.
  if (step.kind === "blocked" && step.deferred?.by === "due-gate") return viewOf({ task, step: step.deferred.step });
  const activeState = step.kind === "halt" ? "needs-person" : "ready";
  return {
    key: task.key,
    name: task.name,
    title: task.title,
    url: task.url,
    changeUrl: task.change?.url,
    dependencies: task.dependencies.map(({ key }) => key),
    state: isActive(step) ? activeState : IDLE_STATES[step.kind],
    why: step.why,
    next: "next" in step ? step.next : undefined,
    question: "question" in step ? step.question : undefined,
    omissions: task.omissions?.length ? task.omissions : undefined,
  };
}
