/** Builds a run's state from its entries. This does no I/O and reads no clock, so all views agree. */
import { z } from "zod";
import { bound, oneLine } from "../text/bound.ts";
import { addCost, Cost, costOf, noCost, oneBotReview, oneCall } from "./cost.ts";
import { Caveat, newCaveats } from "../model/evidence.ts";
import { type JournalEntry, type JournalEntryOf, TargetView, TaskView } from "../events.ts";

/** A watching run lasts for weeks, so finished tasks and steps are forgotten past this many. */
const MOST_REMEMBERED = 5000;
const MOST_REFUSED_HOSTS = 50;
const MOST_TARGET_CAVEATS = 5;
const MOST_REVERTS = 50;
const ESCALATION_LENGTH = 400;

const TaskState = z.object({
  view: TaskView,
  cost: Cost,
  /** Milliseconds spent in finished steps. */
  busy: z.number(),
  fixRounds: z.number(),
  /** The task was already done when the run first saw it, so it is not this run's work. */
  doneBefore: z.boolean(),
  landed: z.string().optional(),
  /** A short form of the task's current escalation, such as the agent's question. */
  escalation: z.string().optional(),
  caveats: z.array(Caveat).optional(),
});
export type TaskState = z.infer<typeof TaskState>;

/** A merge that the run took back. */
const Revert = z.object({ task: z.string(), why: z.string(), url: z.string().optional(), restored: z.boolean() });
export type Revert = z.infer<typeof Revert>;

const Totals = z.object({
  startedAt: z.number(),
  about: z.object({ project: z.string(), scope: z.string(), target: z.string(), lanes: z.number() }).optional(),
  cost: Cost,
  commits: z.number(),
  /** Tasks that this run finished and has since forgotten. */
  forgotten: z.number(),
  target: TargetView.optional(),
  reverts: z.array(Revert).optional(),
  proposal: z.object({ branch: z.string(), url: z.string() }).optional(),
  /** The latest caveats of the bare target. */
  targetCaveats: z.array(Caveat).optional(),
  /** What the sandbox has refused, as entries for `sandbox_allow.hosts`. */
  refusedHosts: z.array(z.string()).optional(),
});

/** Opens each later part of a long journal, so that the earlier parts can be removed. */
export const Checkpoint = z.object({
  type: z.literal("checkpoint"),
  totals: Totals,
  tasks: z.array(TaskState),
});
export type Checkpoint = z.infer<typeof Checkpoint> & { version: 1; at: number };

export interface StepRecord {
  task: string;
  step: string;
  why: string;
  lane?: number;
  from: number;
  to?: number;
  /** The latest thing that happened in the step. */
  doing?: string;
}

export interface OpenCall {
  task: string;
  mode: string;
  from: number;
  agents: string[];
  cost: Cost;
}

export interface RunState {
  totals: z.infer<typeof Totals>;
  /** The time of the latest entry. */
  at: number;
  tasks: Map<string, TaskState>;
  running: StepRecord[];
  finished: StepRecord[];
  /** The calls that have not ended, by number. */
  calls: Map<number, OpenCall>;
  pauses: Map<string, { until: number; why: string }>;
  ended?: JournalEntryOf<"run-ended">;
}

export const emptyState = (at: number): RunState => ({
  totals: { startedAt: at, cost: noCost, commits: 0, forgotten: 0 },
  at,
  tasks: new Map(),
  running: [],
  finished: [],
  calls: new Map(),
  pauses: new Map(),
});

export const checkpointOf = ({ at, totals, tasks }: RunState): Checkpoint => ({
  version: 1,
  at,
  type: "checkpoint",
  totals,
  tasks: [...tasks.values()],
});

/** Updates `state` in place: a copy for each entry would take quadratic time over a large backlog. */
export function applyEntry(state: RunState, entry: JournalEntry | Checkpoint): void {
  state.at = Math.max(state.at, entry.at);
  switch (entry.type) {
    case "checkpoint":
      state.totals = { ...entry.totals };
      state.tasks = new Map(entry.tasks.map((task) => [task.view.key, { ...task }]));
      return;
    case "run-started": {
      const { project, scope, target, lanes } = entry;
      state.totals = { ...state.totals, startedAt: entry.at, about: { project, scope, target, lanes } };
      return;
    }
    case "task-changed":
      return updateTaskView(state, entry.task);
    case "step-started":
      state.running.push({ task: entry.task, step: entry.step, why: entry.why, lane: entry.lane, from: entry.at });
      return updateTask(state, entry.task, { escalation: undefined, landed: undefined });
    case "step-ended":
      return endStep(state, entry);
    case "call-started":
      state.calls.set(entry.call, { task: entry.task, mode: entry.mode, from: entry.at, agents: [], cost: oneCall });
      setActivity(state, entry.task, "Waiting for the agent");
      return charge(state, entry.task, oneCall);
    case "agent-acted":
      return setActivity(state, entry.task, entry.action.text);
    case "agent-used": {
      const call = state.calls.get(entry.call);
      const cost = costOf(entry.usage);
      if (call) Object.assign(call, { agents: [...call.agents, entry.agent], cost: addCost(call.cost, cost) });
      return charge(state, entry.task, cost);
    }
    case "call-ended":
      setActivity(state, entry.task, undefined);
      return endCall(state, entry.call);
    case "agent-paused":
      state.pauses.set(entry.agent, { until: entry.until, why: entry.why });
      return;
    case "hosts-refused": {
      const hosts = new Set([...(state.totals.refusedHosts ?? []), ...entry.hosts]);
      state.totals.refusedHosts = [...hosts].slice(0, MOST_REFUSED_HOSTS);
      return;
    }
    case "gate-started":
      return setActivity(state, entry.task, entry.check ? "Checking the tests" : "Running the gate");
    case "gate-ended":
      return setActivity(state, entry.task, undefined);
    case "review-bought":
      return charge(state, entry.task, oneBotReview);
    case "committed":
      state.totals.commits += 1;
      return;
    case "landed":
      return updateTask(state, entry.task, { landed: entry.commit });
    case "caveats": {
      if (entry.task !== undefined) return updateTask(state, entry.task, { caveats: entry.caveats });
      const all = newCaveats([...(state.totals.targetCaveats ?? []), ...entry.caveats]);
      state.totals.targetCaveats = all.slice(-MOST_TARGET_CAVEATS);
      return;
    }
    case "escalated":
      return updateTask(state, entry.task, {
        escalation: oneLine(bound(entry.details, ESCALATION_LENGTH), ESCALATION_LENGTH),
      });
    case "target-changed":
      state.totals.target = entry.target;
      return;
    case "reverted":
    case "restored":
      return recordRevert(state, entry);
    case "feature-proposed":
      state.totals.proposal = { branch: entry.branch, url: entry.url };
      return;
    case "run-ended":
      state.ended = entry;
      return closeOpenWork(state);
    case "work-saved":
    case "work-refused":
    case "evidence":
    case "bot-reviewed":
    case "finding":
    case "merged":
    case "reviewed":
    case "notice":
      return;
  }
}

/** Ends the open steps and calls of a run that has ended or was killed. */
export function closeOpenWork(state: RunState): void {
  for (const step of state.running) endStep(state, step);
  for (const call of state.calls.keys()) endCall(state, call);
  for (const task of state.tasks.values()) {
    if (task.view.state === "working") task.view = { ...task.view, state: "ready", why: "The run stopped first." };
  }
}

function updateTaskView(state: RunState, view: TaskView): void {
  const known = state.tasks.get(view.key) ?? { cost: noCost, busy: 0, fixRounds: 0, doneBefore: true };
  state.tasks.set(view.key, { ...known, view, doneBefore: known.doneBefore && view.state === "done" });
  if (view.state !== "done" || state.tasks.size <= MOST_REMEMBERED) return;
  for (const [key, task] of state.tasks) {
    if (task.view.state !== "done") continue;
    state.tasks.delete(key);
    if (!task.doneBefore) state.totals.forgotten += 1;
    return;
  }
}

/** A restore takes the place of the revert that it follows. */
function recordRevert({ totals }: RunState, { type, task, why, url }: JournalEntryOf<"reverted" | "restored">): void {
  const restored = type === "restored";
  const undone = restored ? totals.reverts?.findLast((revert) => revert.task === task) : undefined;
  const others = totals.reverts?.filter((revert) => revert !== undone) ?? [];
  totals.reverts = [...others, { task, why, url, restored }].slice(-MOST_REVERTS);
}

function updateTask(state: RunState, key: string, facts: Partial<TaskState>): void {
  const task = state.tasks.get(key);
  if (task) Object.assign(task, facts);
}

function endStep(state: RunState, { task: key, step: name }: { task: string; step: string }): void {
  const step = state.running.findLast((open) => open.task === key && open.step === name);
  if (!step) return;
  state.running = state.running.filter((open) => open !== step);
  state.finished.push({ ...step, doing: undefined, to: state.at });
  if (state.finished.length > MOST_REMEMBERED) state.finished.shift();
  if (state.running.some((open) => open.task === key)) return;

  for (const [number, call] of state.calls) if (call.task === key) endCall(state, number);
  const task = state.tasks.get(key);
  if (!task) return;
  task.busy += state.at - step.from;
  if (name === "fix" || name === "fix-bot") task.fixRounds += 1;
}

function endCall(state: RunState, number: number): void {
  const call = state.calls.get(number);
  // A call that ends with no usage reported has an unknown cost, which is not the same as a cost of zero.
  if (call?.agents.length === 0) charge(state, call.task, costOf({}));
  state.calls.delete(number);
}

function charge(state: RunState, key: string, cost: Cost): void {
  state.totals.cost = addCost(state.totals.cost, cost);
  const task = state.tasks.get(key);
  if (task) task.cost = addCost(task.cost, cost);
}

function setActivity(state: RunState, key: string, doing: string | undefined): void {
  const step = state.running.findLast((open) => open.task === key);
  if (step) step.doing = doing;
}
