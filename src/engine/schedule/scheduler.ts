import pLimit from "p-limit";
import { LeaseLost } from "../../errors.ts";
import type { Engine } from "../engine.ts";
import type { Observation } from "../observe/observer.ts";
import { recoverWork } from "../crash-recovery.ts";
import { awaitedBy, isActive, isUnderWay, needsLane } from "../route/step.ts";
import { type ActiveTargetStep, isActiveOnTarget } from "../route/target/target.ts";
import { performOnTarget } from "../steps/target.ts";
import { withSignals } from "../../signals.ts";
import { openChange } from "../../model/task.ts";
import { holdAfterError } from "../task-errors.ts";
import { startOrder } from "./start-order.ts";
import type { TaskStates } from "./task-states.ts";
import { type LaneLock, workOnTask } from "./task-worker.ts";
import { TaskLeases } from "./task-leases.ts";

const FIRST_PAUSE = 1000;
/** How old the backlog may get while nothing waits on it. */
const MAX_AGE = 60_000;

/** One pass over the backlog: hands tasks to lanes until nothing moves and nothing is waited for. */
export class Scheduler {
  readonly #leases: TaskLeases;
  readonly #freeLanes: number[];
  readonly #workers = new Map<string, Promise<void>>();
  #targetWorker?: Promise<void>;
  /** A step on the target has ended, and the tasks have not been routed since. */
  #targetChanged = false;
  /** Tasks that a worker has observed since the read of the backlog that is under way began. */
  #touched = new Set<string>();
  /** Who held the tasks that could not be claimed, and whether it is time to try again. */
  readonly #taken = new Map<string, { by: string; retry: boolean }>();
  readonly #oneAtATime = pLimit(1);
  readonly #failed = new AbortController();
  #wake = new AbortController();
  #waitsForTarget = false;
  #refreshedAt = -Infinity;
  #refreshedFor = "";
  /** No worker has run since the last refresh began. */
  #fresh = false;
  #pause = FIRST_PAUSE;

  constructor(
    private readonly engine: Engine,
    private readonly states: TaskStates,
  ) {
    this.#leases = new TaskLeases(engine.claims);
    this.#freeLanes = Array.from({ length: engine.policy.lanes }, (_, index) => index + 1);
  }

  /** On any error, every lane stops and saves its work before the error is passed on. */
  run(stop: AbortSignal): Promise<void> {
    return withSignals([stop, this.#failed.signal], async (signal) => {
      await this.#loop(signal).catch((error: unknown) => this.#failed.abort(error));
      await Promise.all([...this.#workers.values(), this.#targetWorker]);
      await Promise.all([this.#leases.releaseAll(), this.engine.mergeQueue.lock.released()]);
      signal.throwIfAborted();
    });
  }

  async #loop(signal: AbortSignal): Promise<void> {
    const { clock, budget, policy, observer } = this.engine;
    while (!signal.aborted) {
      this.#wake = new AbortController();
      if (clock.now() >= this.#nextRefresh() || this.#targetsNeed() !== this.#refreshedFor) await this.#refresh();
      if (this.#refreshedAt === -Infinity) continue;
      if (this.#targetChanged) await this.#routeAgain();
      const target = observer.target.route(this.states.observations);
      this.#waitsForTarget = target.kind === "wait";
      if (!this.#targetChanged) this.states.showTarget(observer.target.view(target));
      if (isActiveOnTarget(target) && !this.#targetWorker && !this.#targetChanged) this.#startOnTarget(target, signal);
      for (const observation of startOrder(this.states.observations, policy.lanes))
        if (this.#canStart(observation)) this.#start(observation, signal);
      budget.width = Math.min(policy.lanes, this.#workers.size);
      if (this.#targetChanged) continue;
      if (this.#workers.size > 0 || this.#targetWorker || this.#isWaiting()) {
        const pause = Math.max(0, this.#nextRefresh() - clock.now());
        await withSignals([signal, this.#wake.signal], (either) => clock.sleep(pause, either)).catch(() => {});
      } else if (this.#fresh) {
        return;
      } else {
        await this.#refresh();
      }
    }
  }

  #nextRefresh(): number {
    const { policy, watch } = this.engine;
    if (this.#isWaiting()) return this.#refreshedAt + Math.min(this.#pause, policy.poll);
    return this.#refreshedAt + (watch ? policy.poll : Math.max(policy.poll, MAX_AGE));
  }

  #isWaiting(): boolean {
    return this.#waitsForTarget || this.#waiting().length > 0;
  }

  /** Workers read the target's checks too. What they find may call for tasks that the last refresh did not list. */
  #targetsNeed(): string {
    const { need, order, verdicts } = this.engine.observer.target.checks.health;
    return JSON.stringify([need.kind, order?.key, verdicts]);
  }

  #waiting(): string[] {
    const waiting = this.states.observations.filter(({ step }) => step.kind === "wait").map(({ task }) => task.key);
    return waiting.filter((key) => !this.#workers.has(key));
  }

  async #refresh(): Promise<void> {
    const { observer, clock } = this.engine;
    this.#touched = new Set(this.#workers.keys());
    this.#fresh = this.#workers.size === 0;
    this.#refreshedAt = clock.now();
    this.#pause *= 1.5;
    const listing = await observer.observeAll(this.#waiting());
    this.#refreshedFor = this.#targetsNeed();
    // Another runner or a person may have finished them, or they may just have left the scope.
    for (const key of this.states.missingFrom(listing).filter((missing) => !this.#touched.has(missing))) {
      const last = await observer.observe(key);
      if (last?.step.kind === "done") this.states.set(last);
    }

    const movable = new Set(listing.filter(({ step }) => isActive(step)).map(({ task }) => task.key));
    for (const [key, { by }] of this.#taken) {
      if (movable.has(key)) this.#taken.set(key, { by, retry: true });
      else this.#taken.delete(key);
    }
    this.states.replace(
      listing.map((observation) => this.#unlessTaken(observation)),
      this.#touched,
    );
    const wanted = new Set(this.states.observations.filter(staysClaimed).map(({ task }) => task.key));
    for (const key of this.#leases.keys) if (!wanted.has(key) && !this.#workers.has(key)) this.#leases.release(key);
  }

  /** Routes the idle tasks again without reading them, since only what is known of the target has changed. */
  async #routeAgain(): Promise<void> {
    this.#targetChanged = false;
    const idle = this.states.observations.filter(({ task }) => !this.#workers.has(task.key));
    const blocked = idle.filter(({ step }) => step.kind === "blocked" || isActive(step));
    for (const observation of await this.engine.observer.routeAll(blocked)) this.states.set(observation);
  }

  #startOnTarget(step: ActiveTargetStep, signal: AbortSignal): void {
    this.#targetWorker = performOnTarget(this.engine, step, signal)
      .catch((error: unknown) => this.#failed.abort(error))
      .finally(() => {
        this.#targetWorker = undefined;
        this.#targetChanged = true;
        this.#pause = FIRST_PAUSE;
        this.#wake.abort();
      });
  }

  #unlessTaken(observation: Observation): Observation {
    const by = this.#taken.get(observation.task.key)?.by;
    return by ? { ...observation, step: { kind: "wait", why: `Another runner has it: ${by}.` } } : observation;
  }

  #canStart({ task: { key }, step }: Observation): boolean {
    if (this.#workers.has(key)) return false;
    if (this.#taken.get(key)?.retry) return this.#freeLanes.length > 0;
    if (!isActive(step) || this.engine.budget.refusal(key, step)) return false;
    return this.#freeLanes.length > 0 || !needsLane(step);
  }

  #claimNext(): void {
    const isNext = ({ task: { key }, step }: Observation): boolean =>
      !this.#workers.has(key) && isActive(step) && !this.engine.budget.refusal(key, step);
    const next = startOrder(this.states.observations, this.engine.policy.lanes).find(isNext);
    if (next) this.#leases.takeEarly(next.task.key);
  }

  #start(observation: Observation, signal: AbortSignal): void {
    const { key } = observation.task;
    if (isActive(observation.step)) this.engine.budget.admit(key, observation.step);
    let lane = this.#freeLanes.shift();
    const leaveLane = (): void => {
      if (lane !== undefined) this.#freeLanes.unshift(lane);
      lane = undefined;
      this.#wake.abort();
    };
    const worker = this.#work(observation, signal, { lane: () => lane, leaveLane, claimNext: () => this.#claimNext() })
      .catch((error: unknown) => this.#failed.abort(error))
      .finally(() => {
        this.#workers.delete(key);
        // A step on the target may have ended since the worker last observed its task.
        this.#targetChanged ||= this.states.get(key)?.step.kind === "blocked";
        leaveLane();
      });
    this.#workers.set(key, worker);
    this.#touched.add(key);
  }

  async #work(first: Observation, stop: AbortSignal, lane: Omit<LaneLock, "lease" | "signal">): Promise<void> {
    const { key } = first.task;
    const claimed = await this.#leases.take(key);
    if (claimed.kind === "taken") {
      this.#taken.set(key, { by: claimed.by, retry: false });
      this.engine.budget.dismiss(key);
      return this.states.set(this.#unlessTaken(first));
    }
    this.#taken.delete(key);
    // The claim's last owner may have just died on this machine, and left work in a worktree.
    await this.#oneAtATime(() => recoverWork(this.engine));
    const { lease } = claimed;
    const last = await withSignals([stop, lease.lost], (signal) =>
      workOnTask(this.engine, this.states, key, { ...lane, lease, signal }),
    ).catch((error: unknown): Observation => {
      if (error instanceof LeaseLost)
        return { ...first, step: { kind: "wait", why: "Another runner has taken over." } };
      if (stop.aborted) throw error;
      const latest = this.states.get(key) ?? first;
      return { ...latest, step: { kind: "person", ...holdAfterError(this.engine, latest.task, error) } };
    });

    if (last) this.states.set(last);
    else this.states.remove(key);
    if (!last || !staysClaimed(last)) this.#leases.release(key);
    this.#fresh = false;
    this.#pause = FIRST_PAUSE;
    // A task that depended on this one may be more urgent than the one that would get its lane.
    if (last?.step.kind === "done" && this.states.hasDependents(key)) this.#refreshedAt = -Infinity;
    const hasStopped = !last || !isUnderWay(last.step);
    if (hasStopped && this.states.observations.some(({ step }) => awaitedBy(step) === key))
      this.#refreshedAt = -Infinity;
  }
}

/** A runner keeps the claim on a task whose open change can go on. Any other task is free for whoever has a lane. */
const staysClaimed = ({ task, step }: Observation): boolean =>
  openChange(task) !== undefined && (isUnderWay(step) || awaitedBy(step) !== undefined);
