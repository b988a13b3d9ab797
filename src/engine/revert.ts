/** `ralph revert`: takes merges back on request, by the steps that a run takes, and with no agent. */
import { UserError } from "../errors.ts";
import { isRequested, isRevert } from "../model/target.ts";
import { closedNoteId, hasNote, openChange, type Task } from "../model/task.ts";
import { withSignals } from "../signals.ts";
import { type Engine, openEngine, type RunPorts } from "./engine.ts";
import { type Observation, viewOf } from "./observe/observer.ts";
import { planRevert } from "./observe/reversal.ts";
import { standingRevert } from "./route/reversal.ts";
import { isUnderWay } from "./route/step.ts";
import type { RevertOrder } from "./route/target/health.ts";
import type { RunEnding } from "./run.ts";
import { TaskStates } from "./schedule/task-states.ts";
import { workOnTask } from "./schedule/task-worker.ts";
import { performOnTarget } from "./steps/target.ts";

const FIRST_PAUSE = 1000;

/** The reverts that take the task's latest merge back, in order. Empty where that has been done. */
export async function planRequestedRevert(
  { source, repository }: Pick<RunPorts, "source" | "repository">,
  { key, name }: Pick<Task, "key" | "name">,
): Promise<RevertOrder[]> {
  const { backlog, forge, target } = source;
  const task = await backlog.read(key);
  if (!task) throw new UserError(`${name} is not among ${source.scope}.`, "Give it the label that it lacks.");
  const reverted = standingRevert(task);
  // A command that was cut off after the merge has yet to reopen the task and hold it.
  if (reverted) return isRequested(reverted) && !isHeldForRevert(task) ? [{ key, name, reversal: reverted }] : [];
  const open = openChange(task);
  if (open && !isRevert(open.basis)) {
    throw new UserError(`${name} has a change that is not merged yet.`, "Close that, or use `ralph hold`.");
  }
  const last = task.merges?.at(-1);
  if (!last) throw new UserError(`${name} has no merge to revert.`, "Ralph reverts only the changes that it made.");
  if (isRevert(last)) return [];

  const { head } = task.target;
  await forge.fetch([head]);
  const merges = await forge.mergesSince(last.commit);
  const culprit = merges.find(({ commit }) => commit === last.commit);
  if (!culprit) {
    const problem = `${target} holds no merge of ${name} that Ralph can tell from other commits.`;
    throw new UserError(problem, "If it went to a feature's branch, add --label. Otherwise use `git revert`.");
  }
  const plan = await planRevert({ source, repository }, culprit, { checks: [], merges, head });
  if ("obstacle" in plan) throw new UserError(plan.obstacle, "Revert those first, or use `git revert`.");
  return plan.orders;
}

const isHeldForRevert = ({ change }: Task): boolean =>
  change !== undefined && hasNote(change, closedNoteId(change.number));

const noAgent = (): never => {
  throw new Error("A revert tried to call an agent.");
};

/** Carries out the orders in turn, until each task is open and held. */
export async function revertOnRequest(
  ports: Omit<RunPorts, "agent" | "prompts">,
  orders: readonly RevertOrder[],
  signal: AbortSignal,
): Promise<RunEnding> {
  const withoutAgent = { ...ports, agent: { call: noAgent }, prompts: { render: noAgent } };
  const engine = openEngine(withoutAgent, { limits: { iterations: 0 }, watch: false });
  const states = new TaskStates(ports.emit);
  for (const order of orders) {
    engine.memory.target.requested = order;
    const last = await workUntilIdle(engine, states, order.key, signal);
    if (last && standingRevert(last.task) && !last.task.closed) continue;
    const { why, next = "" } = last ? viewOf(last) : { why: "It has left the backlog." };
    const again = `${next} Then run the same command again.`.trim();
    return { outcome: "needs-person", why: `${order.name} is not reverted yet. ${why}`, next: again };
  }
  const names = orders.map(({ name }) => name).join(", ");
  return { outcome: "complete", why: `Reverted on ${engine.target}: ${names}.` };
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
    const isIdle = !seen || !isUnderWay(seen.step);
    return isIdle ? seen : { ...seen, step: { kind: "wait", why: `Another runner has it: ${claimed.by}.` } };
  }
  const { lease } = claimed;
  try {
    return await withSignals([stop, lease.lost], (signal) =>
      workOnTask(engine, states, key, { lease, signal, lane: () => 1, leaveLane() {}, claimNext() {} }),
    );
  } finally {
    await Promise.all([lease.release(), engine.mergeQueue.lock.released()]);
  }
}
