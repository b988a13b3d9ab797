import type { Cause, OwnNote, Work } from "../../model/progress.ts";
import type { Reversal } from "../../model/target.ts";
import type { Change, Check, Commit, Note } from "../../model/task.ts";

/** What a fix must deal with. Only notes can be disputed. */
export interface Findings {
  notes: Note[];
  checks: Check[];
  /** The output of a gate that failed on the tree that would land. */
  gate?: string;
}

/** Something for Ralph to do. */
export type ActiveStep = {
  why: string;
  /** The step is part of a revert or restore, which no limit and no red target holds up. */
  reverses?: true;
} & (
  | { kind: "implement" | "merge" | "plan" | "ready" | "unblock" | "dequeue" | "withdraw" }
  /** Gives back the attempts that the task has lost to a fault of the target. */
  | { kind: "excuse" }
  | { kind: "fix" | "fix-bot"; findings: Findings }
  | { kind: "check-tests" | "review" | "ask-bot" | "update" | "land" | "finish"; change: Change }
  | { kind: "rerun"; change: Change; failed: Check[] }
  | { kind: "publish"; work: Work }
  | { kind: "reverse" | "redo"; reversal: Reversal }
  | { kind: "reopen"; change: Change; reversal: Reversal }
  | { kind: "shelve"; because: string }
  | { kind: "rebase"; tip: Commit; fork: Commit }
  | { kind: "post"; note: OwnNote }
  | { kind: "escalate"; details: string; cause?: Cause; id?: string }
  /** A fault that is not the task's, and that every other task would meet too. */
  | { kind: "halt"; next: string }
);

/** Nothing for Ralph to do now. `wait` ends by itself, and `blocked` when another task or the target is ready. */
export interface IdleStep {
  kind: "wait" | "blocked" | "person" | "done" | "ignored";
  why: string;
  next?: string;
  /** What an agent has asked a person. */
  question?: string;
  /** The key of the task whose change is to land before this one's conflicts are resolved. */
  after?: string;
  /** The step that the task would take, were it not blocked by the state of the target. */
  deferred?: { step: ActiveStep; by: "due-gate" | "red-gate" | "red-checks" };
}

export type Step = ActiveStep | IdleStep;

const IDLE_STEPS: readonly Step["kind"][] = ["wait", "blocked", "person", "done", "ignored"];
const AGENT_STEPS: readonly Step["kind"][] = ["implement", "plan", "review", "fix", "fix-bot", "merge"];
const TIDYING_STEPS: readonly Step["kind"][] = ["finish", "escalate", "dequeue", "excuse", "withdraw", "reopen"];

export const isActive = (step: Step): step is ActiveStep => !IDLE_STEPS.includes(step.kind);
/** Whether the task will go on without anyone's help. */
export const isUnderWay = (step: Step): boolean => isActive(step) || step.kind === "wait";
/** Whether the step's task counts among those that are left to do. */
export const isPending = ({ kind }: Step): boolean => kind !== "done" && kind !== "ignored";

/** The key of the task whose landing the step waits for, to resolve a conflict only once. */
export const awaitedBy = (step: Step): string | undefined => (step.kind === "blocked" ? step.after : undefined);

export const callsAgent = (step: Step): boolean => AGENT_STEPS.includes(step.kind);
/** Lanes bound the heavy work: agents, and the gates on what they wrote. */
export const needsLane = (step: Step): boolean =>
  callsAgent(step) || ["publish", "update", "check-tests"].includes(step.kind);
/** Whether the step brings a task nearer to its merge, as opposed to tidying up or handing it to a person. */
export const advancesTask = ({ kind }: Step): boolean => !TIDYING_STEPS.includes(kind);

export const forPerson = (why: string, next: string): IdleStep & { kind: "person" } => ({ kind: "person", why, next });
