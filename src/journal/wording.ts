/** The wording that the terminal, the log, the page and notifications share. */
import { count } from "../text/units.ts";
import type { Cost } from "./cost.ts";
import type { RunOutcome, TargetView, TaskView } from "../events.ts";
import type { TaskGroups } from "./task-groups.ts";
import type { RunState, TaskState } from "./state.ts";

export type RunStatus = RunOutcome | "running" | "killed";

export const RUN_STATUS_LABELS: Record<RunStatus, string> = {
  running: "Running",
  complete: "Complete",
  "needs-person": "Waiting for you",
  limit: "Stopped at a limit",
  interrupted: "Interrupted",
  error: "Stopped by an error",
  killed: "Killed",
};

const KILLED = {
  why: "The process ended unexpectedly: it was killed, or the machine went down.",
  next: "Run the same command again. It carries on where this run stopped.",
};

/** Why the run is over, and what to do next. */
export const endingOf = (state: RunState, status: RunStatus): { why: string; next?: string } | undefined =>
  status === "killed" ? KILLED : state.ended;

export const TASK_STATE_LABELS: Record<TaskView["state"], string> = {
  done: "done",
  "needs-person": "needs you",
  working: "working",
  waiting: "waiting",
  ready: "ready",
  blocked: "blocked",
  ignored: "ignored",
};

const TARGET_STATE_LABELS: Record<TargetView["state"], string> = {
  green: "is green",
  pending: "is being checked",
  red: "is red",
  "needs-person": "needs you",
};

/** `main is red`. */
export const targetHeadline = ({ name, state, failingAlready }: TargetView): string =>
  `${name} ${state === "green" && failingAlready.length > 0 ? "has no new failure" : TARGET_STATE_LABELS[state]}`;

const tiny = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 2 });
export const compact = new Intl.NumberFormat("en-US", { notation: "compact" });

/** A price below one cent keeps its digits, so that it does not read as free. */
const dollars = (amount: number): string =>
  amount > 0 && amount < 0.01 ? `$${tiny.format(amount)}` : `$${amount.toFixed(2)}`;

/** `$1.20`, `at least 3 premium requests`. Undefined where no agent has reported a price. */
export function price({ usage, unpriced }: Cost): string | undefined {
  const parts = [
    usage.dollars !== undefined && dollars(usage.dollars),
    usage.premiumRequests !== undefined && count(Number(usage.premiumRequests.toFixed(2)), "premium request"),
  ].filter(Boolean);
  return parts.length === 0 ? undefined : `${unpriced ? "at least " : ""}${parts.join(" + ")}`;
}

export function tokens({ usage: { inputTokens, outputTokens }, uncounted }: Cost): string {
  if (inputTokens === undefined && outputTokens === undefined) return "tokens unknown";
  const amount = (figure?: number): string => (figure === undefined ? "unknown" : compact.format(figure));
  return `${uncounted ? "at least " : ""}${amount(inputTokens)} tokens in, ${amount(outputTokens)} out`;
}

/** `$1.20 + 2 Copilot reviews`. */
export function spent(cost: Cost): string {
  const onAgents = cost.calls === 0 ? "no agent calls" : (price(cost) ?? "cost unknown");
  return cost.botReviews === 0 ? onAgents : `${onAgents} + ${count(cost.botReviews, "Copilot review")}`;
}

/** `$1.20 · 34K tokens in, 2.1K out`. */
export const spentInFull = (cost: Cost): string => (cost.calls === 0 ? spent(cost) : joined(spent(cost), tokens(cost)));

/** `3 of 5 tasks done · 1 needs you`. */
export function tally({ tasks, done, total }: TaskGroups): string {
  const needs = tasks["needs-person"].length;
  return joined(
    total === 0 ? "no tasks to do" : `${done} of ${count(total, "task")} done`,
    needs > 0 && `${needs} ${needs === 1 ? "needs" : "need"} you`,
  );
}

/** `3 merges into main`. Commits are not counted, since how many a merge adds depends on the forge's method. */
export function mergesMade({ totals: { merges, revertMerges, about } }: RunState): string {
  const all = merges > 0 && about ? `${count(merges, "merge")} into ${about.target}` : count(merges, "merge");
  return revertMerges > 0 ? `${all}, with ${count(revertMerges, "revert")}` : all;
}

export const fixRoundsOf = ({ fixRounds }: TaskState): string => (fixRounds > 0 ? count(fixRounds, "fix round") : "");

export const joined = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(" · ");

/** Local time, as `23:41:07`. */
export const timeOfDay = (at: number): string => new Date(at).toTimeString().slice(0, 8);

/** Local time, as `2026-03-14 23:41`. */
export function dateAndTime(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace("T", " ");
}
