import pLimit from "p-limit";
import { LeaseLost } from "../../errors.ts";
import type { Engine } from "../engine.ts";
import type { Reading } from "../observer.ts";
import { recoverWork } from "../crash-recovery.ts";
import { callsAgent, isMove, needsLane } from "../route/step.ts";
import { withSignals } from "../../signals.ts";
import { openChange } from "../../model/task.ts";
import type { Board } from "./task-states.ts";
import { drive } from "./task-worker.ts";
import { Holdings } from "./task-leases.ts";

const FIRST_PAUSE = 1000;
/** How old the backlog may get while nothing waits on it. */
const MAX_AGE = 60_000;

/** One pass over the backlog: hands tasks to lanes until nothing moves and nothing is waited for. */
export class Scheduler {
  readonly #engine: Engine;
  readonly #board: Board;
  readonly #holdings: Holdings;
  readonly #freeLanes: number[];
  readonly #workers = new Map<string, Promise<void>>();
  /** Tasks whose reading on the board is newer than the survey that is under way. */
  #touched = new Set<string>();
  /** Who held the tasks that could not be claimed, and whether it is time to try again. */
  readonly #taken = new Map<string, { by: string; retry: boolean }>();
  readonly #oneAtATime = pLimit(1);
  readonly #failed = new AbortController();
  #wake = new AbortController();
  #surveyedAt = -Infinity;
  /** No worker has run since the last survey began. */
  #fresh = false;
  #pause = FIRST_PAUSE;

  constructor(engine: Engine, board: Board) {
    this.#engine = engine;
    this.#board = board;
    this.#holdings = new Holdings(engine.claims);
    this.#freeLanes = Array.from({ length: engine.policy.lanes }, (_, index) => index + 1);
  }

  /** On any error, every lane stops and saves its work before the error is passed on. */
  run(stop: AbortSignal): Promise<void> {
    return withSignals([stop, this.#failed.signal], async (signal) => {
      await this.#loop(signal).catch((error: unknown) => this.#failed.abort(error));
      await Promise.all(this.#workers.values());
      await Promise.all([this.#holdings.releaseAll(), this.#engine.train.right.released]);
      signal.throwIfAborted();
    });
  }

  async #loop(signal: AbortSignal): Promise<void> {
    const { clock, allowance, policy } = this.#engine;
    while (!signal.aborted) {
      this.#wake = new AbortController();
      if (clock.now() >= this.#nextSurvey()) await this.#survey();
      if (this.#surveyedAt === -Infinity) continue;
      for (const reading of this.#board.readings) if (this.#canStart(reading)) this.#start(reading, signal);
      allowance.width = Math.min(policy.lanes, this.#workers.size);
      if (this.#workers.size > 0 || this.#waiting().length > 0) {
        const pause = Math.max(0, this.#nextSurvey() - clock.now());
        await withSignals([signal, this.#wake.signal], (either) => clock.sleep(pause, either)).catch(() => {});
      } else if (this.#fresh) {
        return;
      } else {
        await this.#survey();
      }
    }
  }

  #nextSurvey(): number {
    const { policy, watch } = this.#engine;
    if (this.#waiting().length > 0) return this.#surveyedAt + Math.min(this.#pause, policy.poll);
    return this.#surveyedAt + (watch ? policy.poll : Math.max(policy.poll, MAX_AGE));
  }

  #waiting(): string[] {
    const waiting = this.#board.readings.filter(({ step }) => step.kind === "wait").map(({ task }) => task.key);
    return waiting.filter((key) => !this.#workers.has(key));
  }

  async #survey(): Promise<void> {
    const { observer, clock } = this.#engine;
    this.#touched = new Set(this.#workers.keys());
    this.#fresh = this.#workers.size === 0;
    this.#surveyedAt = clock.now();
    this.#pause *= 1.5;
    const survey = await observer.survey(this.#waiting());
    // Another runner or a person may have finished them, or they may just have left the scope.
    for (const key of this.#board.missingFrom(survey).filter((missing) => !this.#touched.has(missing))) {
      const last = await observer.read(key);
      if (last?.step.kind === "done") this.#board.set(last);
    }

    const movable = new Set(survey.filter(({ step }) => isMove(step)).map(({ task }) => task.key));
    for (const [key, { by }] of this.#taken) {
      if (movable.has(key)) this.#taken.set(key, { by, retry: true });
      else this.#taken.delete(key);
    }
    this.#board.replace(
      survey.map((reading) => this.#unlessTaken(reading)),
      this.#touched,
    );
    const wanted = new Set(this.#board.readings.filter(staysClaimed).map(({ task }) => task.key));
    for (const key of this.#holdings.keys) if (!wanted.has(key) && !this.#workers.has(key)) this.#holdings.release(key);
  }

  #unlessTaken(reading: Reading): Reading {
    const by = this.#taken.get(reading.task.key)?.by;
    return by ? { ...reading, step: { kind: "wait", why: `Another runner has it: ${by}.` } } : reading;
  }

  #canStart({ task: { key }, step }: Reading): boolean {
    if (this.#workers.has(key)) return false;
    if (this.#taken.get(key)?.retry) return this.#freeLanes.length > 0;
    if (!isMove(step) || (callsAgent(step) && this.#engine.allowance.refusal(key))) return false;
    return this.#freeLanes.length > 0 || !needsLane(step);
  }

  #start(reading: Reading, signal: AbortSignal): void {
    const { key } = reading.task;
    if (needsLane(reading.step) || openChange(reading.task)) this.#engine.allowance.admit(key);
    let lane = this.#freeLanes.shift();
    const leaveLane = (): void => {
      if (lane !== undefined) this.#freeLanes.unshift(lane);
      lane = undefined;
      this.#wake.abort();
    };
    const worker = this.#work(reading, signal, { lane: () => lane, leaveLane })
      .catch((error: unknown) => this.#failed.abort(error))
      .finally(() => {
        this.#workers.delete(key);
        leaveLane();
      });
    this.#workers.set(key, worker);
    this.#touched.add(key);
  }

  async #work(
    first: Reading,
    stop: AbortSignal,
    lane: { lane(): number | undefined; leaveLane(): void },
  ): Promise<void> {
    const { key } = first.task;
    const claimed = await this.#holdings.take(key);
    if (claimed.kind === "taken") {
      this.#taken.set(key, { by: claimed.by, retry: false });
      return this.#board.set(this.#unlessTaken(first));
    }
    this.#taken.delete(key);
    // The claim may be that of a runner that has just died on this machine.
    await this.#oneAtATime(() => recoverWork(this.#engine));
    const { lease } = claimed;
    const last = await withSignals([stop, lease.lost], (signal) =>
      drive(this.#engine, this.#board, key, { ...lane, lease, signal }),
    ).catch((error: unknown): Reading => {
      if (!(error instanceof LeaseLost)) throw error;
      return { ...first, step: { kind: "wait", why: "Another runner has taken over." } };
    });

    if (last) this.#board.set(last);
    else this.#board.remove(key);
    if (!last || !staysClaimed(last)) this.#holdings.release(key);
    this.#fresh = false;
    this.#pause = FIRST_PAUSE;
    // What this task has freed may be more urgent than what would get its lane.
    const frees = ({ task }: Reading): boolean => task.dependencies.some((dependency) => dependency.key === key);
    if (last?.step.kind === "done" && this.#board.readings.some(frees)) this.#surveyedAt = -Infinity;
  }
}

/** A runner sees its open change through. Anything else is free for whoever has a lane. */
const staysClaimed = ({ task, step }: Reading): boolean =>
  openChange(task) !== undefined && (step.kind === "wait" || isMove(step));
