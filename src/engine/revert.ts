/** `ralph revert`: takes merges back on request, by the steps that a run takes, and with no agent. */
import type { Reason } from "../model/ports.ts";
import { isRequested } from "../model/target.ts";
import { withSignals } from "../signals.ts";
import { type Engine, openEngine, type RunPorts } from "./engine.ts";
import { type Observation, viewOf } from "./observe/observer.ts";
import { standingRevert } from "./route/reversal.ts";
import type { RevertOrder } from "./route/target/health.ts";
import { TaskStates } from "./schedule/task-states.ts";
import { workOnTask } from "./schedule/task-worker.ts";
import { performOnTarget } from "./steps/target.ts";

const FIRST_PAUSE = 1000;

/** Carries out the orders in turn, until each task is open and held. Returns what stopped it, if anything did. */
export async function revertOnRequest(
  ports: RunPorts,
  orders: readonly RevertOrder[],
  signal: AbortSignal,
): Promise<Reason | undefined> {
  const engine = openEngine(ports, { limits: { iterations: 0 }, watch: false });
  const states = new TaskStates(ports.emit);
  for (const order of orders) {
    engine.memory.target.requested = order;
    const last = await workUntilIdle(engine, states, order.key, signal);
    const reverted = last && standingRevert(last.task);
    if (reverted && isRequested(reverted) && !last.task.closed && last.task.hold) continue;
    const { why, next = "" } = last ? viewOf(last) : { why: "It has left the backlog." };
    return {
      why: `${order.name} is not reverted yet. ${why}`,
      next: `${next} Then run the same command again.`.trim(),
    };
  }
  return undefined;
}

async function workUntilIdle(
  engine: Engine,
  states: TaskStates,
  key: string,
  signal: AbortSignal,
): Promise<Observation | undefined> {
  const { observer, clock, policy } = engine;
  for (let pause = FIRST_PAUSE; ; pause *= 1.5) {
    const last = await workOnce(engine, states, key, signal);
    if (!last) return undefined;
    states.set(last);
    const target = observer.target.route([last]);
    if (target.kind === "gate") await performOnTarget(engine, target, signal);
    else if (last.step.kind === "wait") await clock.sleep(Math.min(pause, policy.poll), signal);
    else return last;
  }
}

/** A run that is under way may have the task's claim, and then it lands the revert. */
async function workOnce(
  engine: Engine,
  states: TaskStates,
  key: string,
  stop: AbortSignal,
): Promise<Observation | undefined> {
  const claimed = await engine.claims.task(key);
  if (claimed.kind === "taken") {
    const seen = await engine.observer.observe(key);
    return seen && { ...seen, step: { kind: "wait", why: `Another runner has it: ${claimed.by}.` } };
  }
  const { lease } = claimed;
  try {
    return await withSignals([stop, lease.lost], (signal) =>
      workOnTask(engine, states, key, { lease, signal, lane: () => 1, leaveLane() {} }),
    );
  } finally {
    await Promise.all([lease.release(), engine.mergeQueue.lock.released]);
  }
}
