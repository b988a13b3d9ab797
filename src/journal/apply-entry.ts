/** Builds a run's state from its entries. This does no I/O and reads no clock, so all views agree. */
import type { JournalEntry, JournalEntryOf, TaskView } from "../events.ts";
import { newCaveats } from "../model/evidence.ts";
import { bound, oneLine } from "../text/bound.ts";
import { addCost, type Cost, costOf, noCost, oneBotReview, oneCall } from "./cost.ts";
import type { Checkpoint, RunState, TaskState } from "./state.ts";

/** A watching run lasts for weeks, so finished tasks and steps are forgotten past this many. */
const MOST_REMEMBERED = 5000;
const MOST_REFUSED_HOSTS = 50;
const MOST_TARGET_CAVEATS = 5;
const MOST_REVERTS = 50;
const MOST_WARNINGS = 10;
const ESCALATION_LENGTH = 400;

/** Updates `state` in place: a copy for each entry would take quadratic time over a large backlog. */
export function applyEntry(state: RunState, entry: JournalEntry | Checkpoint): void {
  state.at = Math.max(state.at, entry.at);
  switch (entry.type) {
    case "checkpoint":
      return restoreCheckpoint(state, entry);
    case "run-started": {
      const { project, scope, target, lanes } = entry;
      state.totals = { ...state.totals, startedAt: entry.at, about: { project, scope, target, lanes } };
      return;
    }
    case "task-changed":
      return updateTaskView(state, entry.task);
    case "step-started":
      state.running.push({ task: entry.task, step: entry.step, why: entry.why, lane: entry.lane, from: entry.at });
      return startStep(state, entry);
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
    case "work-saved":
      return updateView(state, entry.task, { branch: entry.branch });
    case "merged":
      countMerge(state, entry.task, entry.isRevert);
      return updateTask(state, entry.task, entry.isRevert ? { merge: undefined } : { landed: entry.commit });
    case "landed":
      return updateTask(state, entry.task, { landed: entry.commit });
    case "caveats": {
      if (entry.task !== undefined) return updateTask(state, entry.task, { caveats: entry.caveats });
      const all = newCaveats([...(state.totals.targetCaveats ?? []), ...entry.caveats]);
      state.totals.targetCaveats = all.slice(-MOST_TARGET_CAVEATS);
      return;
    }
    case "escalated":
      return recordEscalation(state, entry);
    case "target-changed":
      state.totals.target = entry.target;
      return;
    case "reverted":
      updateTask(state, entry.task, { caveats: undefined });
      return recordRevert(state, entry);
    case "restored":
      return recordRevert(state, entry);
    case "feature-proposed":
      state.totals.proposal = { branch: entry.branch, url: entry.url };
      return;
    case "run-ended":
      state.ended = entry;
      return closeOpenWork(state);
    case "notice":
      return recordWarning(state, entry);
    case "committed":
    case "work-refused":
    case "evidence":
    case "reviewed":
    case "bot-reviewed":
    case "finding":
      return;
  }
}

/** Ends the open steps and calls of a run that has ended or was killed. */
export function closeOpenWork(state: RunState): void {
  for (const step of state.running) endStep(state, step);
  for (const call of state.calls.keys()) endCall(state, call);
  for (const task of state.tasks.values()) {
    const { view, merge } = task;
    if (merge === "made" && (view.state === "working" || view.state === "ready")) {
      task.view = { ...view, state: "done", why: "Merged. The next run closes the task.", branch: undefined };
      if (state.totals.target?.state === "green") {
        const why = "The run stopped before it saw the checks on its last merge.";
        state.totals.target = { ...state.totals.target, state: "pending", why };
      }
    } else if (view.state === "working") {
      const why = merge === "begun" ? "The run stopped while landing it." : "The run stopped first.";
      task.view = { ...view, state: "ready", why };
    }
  }
}

/** In a checkpoint of the first release, the only sign of a merge is the commit that a task landed as. */
function restoreCheckpoint(state: RunState, { totals, tasks }: Checkpoint): void {
  const landed = tasks.filter((task) => task.landed !== undefined);
  state.totals = { ...totals, merges: totals.merges ?? landed.length + totals.forgotten };
  state.tasks = new Map(tasks.map((task) => [task.view.key, { ...task }]));
  for (const { view } of landed) updateTask(state, view.key, { merge: "made" });
}

function startStep(state: RunState, { task, step }: JournalEntryOf<"step-started">): void {
  // A merge by the forge's queue sends no `merged` event, so the step that tidies up after it counts too.
  if (step === "finish" || step === "reopen") countMerge(state, task, step === "reopen");
  if (step === "finish") return updateTask(state, task, { escalation: undefined, merge: "made" });
  updateTask(state, task, { escalation: undefined, landed: undefined, merge: step === "land" ? "begun" : undefined });
}

/** A merge that a person or an earlier run made is not counted. */
function countMerge(state: RunState, key: string, isRevert: boolean): void {
  if (state.tasks.get(key)?.merge === "begun") {
    state.totals.merges += 1;
    if (isRevert) state.totals.revertMerges += 1;
  }
  updateTask(state, key, { merge: "made" });
}

/** Older journals do not say whether the details are a question, so theirs stay whole too. */
function recordEscalation(state: RunState, { task, why, details, isQuestion }: JournalEntryOf<"escalated">): void {
  const escalation = isQuestion === false ? oneLine(bound(details, ESCALATION_LENGTH), ESCALATION_LENGTH) : details;
  updateTask(state, task, { escalation: escalation.trim() });
  // The run may stop before it observes the task again.
  updateView(state, task, { state: "needs-person", why });
}

function recordWarning({ totals }: RunState, { level, task, text }: JournalEntryOf<"notice">): void {
  if (task !== undefined || (level !== "warn" && level !== "error")) return;
  totals.warnings = [...new Set([...(totals.warnings ?? []), text])].slice(-MOST_WARNINGS);
}

function updateTaskView(state: RunState, view: TaskView): void {
  const known = state.tasks.get(view.key) ?? { cost: noCost, busy: 0, fixRounds: 0, doneBefore: true };
  // A forge stops listing a dependency once either task is closed.
  const met = (state.tasks.get(view.key)?.view.dependencies ?? []).filter(
    (key) => view.state === "done" || state.tasks.get(key)?.merge === "made",
  );
  state.tasks.set(view.key, {
    ...known,
    view: { ...view, dependencies: [...new Set([...view.dependencies, ...met])] },
    doneBefore: known.doneBefore && view.state === "done",
  });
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

function updateView(state: RunState, key: string, facts: Partial<TaskView>): void {
  const task = state.tasks.get(key);
  if (task) task.view = { ...task.view, ...facts };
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
