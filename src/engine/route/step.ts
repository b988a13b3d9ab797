import type { Cause, OwnNote, Work, WritingMode } from "../../model/progress.ts";
import type { Change, Check, Note } from "../../model/task.ts";

/** What a fix must deal with. Only notes can be disputed. */
export interface Findings {
  notes: Note[];
  checks: Check[];
  /** The output of a gate that failed on the tree that would land. */
  gate?: string;
}

/** Something for Ralph to do. */
export type Move = { why: string } & (
  | { kind: Exclude<WritingMode, "fix" | "fix-bot"> | "plan" | "ready" | "unblock" }
  | { kind: "fix" | "fix-bot"; findings: Findings }
  | { kind: "review" | "ask-bot" | "update" | "land" | "finish"; change: Change }
  | { kind: "rerun"; change: Change; failed: Check[] }
  | { kind: "publish"; work: Work }
  | { kind: "post"; note: OwnNote }
  | { kind: "escalate"; details: string; cause?: Cause; id?: string }
  /** A fault that is not the task's, and that would meet every other task too. */
  | { kind: "halt"; next: string }
);

/** Nothing for Ralph to do now. `wait` ends by itself, and `blocked` when another task is done. */
export type Rest = { kind: "wait" | "blocked" | "person" | "done" | "ignored"; why: string; next?: string };

export type Step = Move | Rest;

const RESTS: readonly Step["kind"][] = ["wait", "blocked", "person", "done", "ignored"];
const AGENT_MOVES: readonly Step["kind"][] = ["implement", "plan", "review", "fix", "fix-bot", "merge"];

export const isMove = (step: Step): step is Move => !RESTS.includes(step.kind);
/** Its task counts among those that are left to do. */
export const isPending = ({ kind }: Step): boolean => kind !== "done" && kind !== "ignored";

export const callsAgent = (step: Step): boolean => AGENT_MOVES.includes(step.kind);
/** Lanes bound the heavy work: agents, and the gates on what they wrote. */
export const needsLane = (step: Step): boolean => callsAgent(step) || step.kind === "publish" || step.kind === "update";
