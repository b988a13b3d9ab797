import { LimitReached } from "../budget.ts";
import type { Engine } from "../engine.ts";
import type { Reading } from "../observer.ts";
import { callsAgent, isMove, type Move, needsLane } from "../route/step.ts";
import { RedTarget } from "../steps/target-health.ts";
import { perform } from "../steps/perform.ts";
import { type Grip, Turn } from "../steps/context.ts";
import type { Board } from "./task-states.ts";

/** How often a free step may be repeated without effect. GitHub can take a moment to show a write. */
const MAX_REPEATS = 5;
const PAUSE = 500;

export interface Driver extends Grip {
  /** The lane that the task holds, if it does. */
  lane(): number | undefined;
}

/** Observes, routes and acts on one claimed task, for as long as it can move. Returns its last reading. */
export async function drive(engine: Engine, board: Board, key: string, driver: Driver): Promise<Reading | undefined> {
  const { observer, allowance, clock } = engine;
  let [last, repeats] = ["", 0];
  for (;;) {
    const reading = await observer.read(key);
    if (!reading) return undefined;
    const { task, step } = reading;
    if (!isMove(step)) return reading;
    if ((needsLane(step) && driver.lane() === undefined) || (callsAgent(step) && allowance.refusal(key)))
      return reading;

    // Steps that call an agent have budgets of their own.
    [last, repeats] = [step.kind, step.kind === last && !callsAgent(step) ? repeats + 1 : 0];
    if (repeats >= MAX_REPEATS) {
      const why = `Ralph took the step "${step.kind}" ${MAX_REPEATS} times, to no effect.`;
      observer.park(task, { why, next: "See whether something else undoes it, then run Ralph again." });
      return { ...reading, step: { kind: "wait", why } };
    }
    board.set(reading, { working: true });
    await act(new Turn(engine, reading, driver), step, driver.lane(), board);
    if (step.kind === "finish") return { ...reading, step: { kind: "done", why: step.why } };
    if (repeats > 0) await clock.sleep(PAUSE * repeats, driver.signal);
  }
}

async function act(turn: Turn, step: Move, lane: number | undefined, board: Board): Promise<void> {
  const { engine, task, grip } = turn;
  grip.signal.throwIfAborted();
  try {
    await announced(turn, { step: step.kind, why: step.why, lane }, () => perform(turn, step));
  } catch (error) {
    if (error instanceof RedTarget && engine.watch) {
      engine.emit({ type: "notice", level: "warn", task: task.key, text: error.message });
      // Every other task would spend its attempts in the same way. One that is filed from now on may be the cure.
      const others = board.readings.filter((other) => callsAgent(other.step)).map((other) => other.task);
      const reason = { why: error.summary, next: `Mend ${task.target.name}. Ralph goes on when it moves.` };
      for (const victim of [...others, task]) engine.observer.park({ ...victim, target: task.target }, reason);
    } else if (!(error instanceof LimitReached) || grip.signal.aborted) {
      // Where another lane took the last iteration, the next reading finds that out.
      throw error;
    }
  }
}

export async function announced<T>(
  { engine, task }: Turn,
  start: { step: string; why: string; lane?: number },
  work: () => Promise<T>,
): Promise<T> {
  engine.emit({ type: "step-started", task: task.key, ...start });
  try {
    return await work();
  } finally {
    engine.emit({ type: "step-ended", task: task.key, step: start.step });
  }
}
