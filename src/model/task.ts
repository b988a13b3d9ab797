/** What a backlog and a forge report. All of it is plain data, and all text in it comes from trusted people. */
import type * as z from "zod";
import type { CurrentDescription } from "./description.ts";
import type { Caveat } from "./evidence.ts";
import type { Escalation, StoredBasis } from "./progress.ts";
import type { MergedChange } from "./target.ts";

/** A full git object id. */
export type Commit = string;
export type Tree = string;

export interface Task {
  /** Unique in the repository, and safe in a ref or file name: `issue-12`, `PRD-0001-T-002`. */
  key: string;
  /** What the agent gets as `RALPH_TASK`: `12`, `T-002`. */
  id: string;
  /** What people call it: `#12`, `PRD-0001/T-002`. */
  name: string;
  title: string;
  url?: string;
  closed: boolean;
  /**
   * Changes whenever people change what the task asks for: its title, its text or its PRD, or what maintainers have
   * said on it or on its open change, or admitted of its reporter's words. Ralph's own comments, other labels,
   * approving reviews and strangers' words leave it as it is, and so does opening a change. The engine only compares it.
   */
  revision: string;
  hold?: Hold;
  /** A sentence on each thing that people wrote and the agent does not get. Strangers can change it, so it decides nothing. */
  omissions?: string[];
  dependencies: Dependency[];
  /** Nobody chose its place in the backlog, so with several lanes another such task may start before it. */
  inAnyOrder?: boolean;
  target: { name: string; head: Commit };
  branch: Branch;
  /** The latest change. One that was merged before the task was reopened is left out, unless it is a revert. */
  change?: Change;
  /** All of its changes that were merged, oldest first. A listing may leave them out. */
  merges?: MergedChange[];
}

/** Why a task is not to be worked on, whatever state its change is in. */
export type Hold =
  /** Marked as blocked, and not by Ralph. It may lift the mark once the task's dependencies are met. */
  | { kind: "blocked"; why: string; next: string }
  /** Only a person lifts it: an escalation, `hitl`, a dependency written as prose. */
  | { kind: "person"; why: string; next: string; question?: string }
  /** A maintainer has answered an escalation, so Ralph lifts its mark. */
  | { kind: "answered"; why: string }
  /** Shown by `status`, and no part of the run: a stranger's issue, a container, a draft PRD. `startedBy` is a command that would take it. */
  | { kind: "ignored"; why: string; next?: string; startedBy?: string };

export type IgnoredHold = Extract<Hold, { kind: "ignored" }>;

export interface Dependency {
  /** The key that it has, or would have, as a task. */
  key: string;
  name: string;
  /** `elsewhere`: merged, but not into this task's target. `dropped`: closed as not planned, or not to be found. */
  state: "met" | "open" | "elsewhere" | "dropped";
}

export interface Branch {
  /** `ralph/<key>`. */
  name: string;
  /** Where the forge has it, if it has it. */
  head?: Commit;
  /** It holds just what an earlier merged or closed change held, so new work replaces it. */
  spent: boolean;
  /** For a forge whose branch also shows saved work: a person has since taken that work off the branch. */
  workDiscarded?: boolean;
}

/** What the work on a task started from. */
export type Basis = z.infer<typeof StoredBasis>;

export interface Change {
  /** The pull request's number; on the local forge, a count of the task's changes. */
  number: number;
  url?: string;
  state: "open" | "merged" | "closed";
  head: Commit;
  /** The branch that it would merge into. */
  base: string;
  /** The commit on the target, once merged. */
  landed?: Commit;
  draft: boolean;
  /** As it was given to `Forge.open`. Missing where a person opened the change, or removed the record. */
  basis?: Basis;
  description?: CurrentDescription;
  /** It still bears the mark of an escalation. */
  flagged: boolean;
  /** Oldest first. */
  notes: Note[];
  /** The newest run of each check on `head`, without ignored ones. One that must run and has not reported is pending. */
  checks: Check[];
  /** CI that has not reported, where the forge cannot tell whether it must: `the workflow "Deploy"`. */
  uncertainChecks: string[];
  /** The forge's own view. `behind` only where its rules forbid that; `unknown` also while its head trails the branch. */
  mergeability: "clear" | "unknown" | "conflicting" | "behind" | "queued" | "blocked";
  /** A person's approval that is owed, their objection, or the rule that blocks, with what a person can do about it. */
  objection?: { why: string; next: string };
}

export interface Check {
  /** A re-run has a new id. */
  id: string;
  name: string;
  /** `cannot-run`: it waits for approval to start, or CI itself is broken. */
  state: "passed" | "pending" | "failed" | "cannot-run";
  url?: string;
  /** For one that cannot run: what the forge knows of the usual cause, as a sentence. */
  hint?: string;
  /** Editing the title or the description starts it again. Undefined where the forge cannot tell. */
  rerunsOnEdit?: boolean;
}

interface Written {
  /** Unique within the change. Ralph's own notes keep the id that they were posted with. */
  id: string;
  text: string;
  /** Only Ralph's own notes have any. */
  caveats?: Caveat[];
}

/** A review of one commit. Verdicts that the shell-script Ralph wrote name no commit. */
export type Verdict = Written & {
  kind: "verdict";
  approved: boolean;
  commit?: Commit;
  bot: boolean;
  /** The task's revision as the reviewer read it. A review bot does not read the task, so its verdicts have none. */
  revision?: string;
  /** The reviewer saw Ralph's evidence on the commit and, if it approved, settled each doubt. */
  sawEvidence?: boolean;
  /** A bot's comments that it was too unsure of to post. They are context, and no findings. */
  suppressed?: string;
};
/** A fix round: the notes that it answers, and whether it changed the code or its description, or only disputed. */
export type Response = Written & {
  kind: "response";
  commit?: Commit;
  answers: string[];
  changed: boolean;
  bot: boolean;
};

/** One entry in a change's record. */
export type Note =
  | Verdict
  | Response
  | (Written & { kind: "escalation"; purpose?: Escalation["purpose"] })
  /** Something that Ralph tells the people who read the change. It decides nothing. */
  | (Written & { kind: "notice" })
  /** The bot's review of this commit failed or was unclear. */
  | (Written & { kind: "undecided"; commit: Commit; suppressed?: string })
  /** A maintainer's finding: a review that requests changes, an unresolved thread, a `/ralph` comment. */
  | (Written & { kind: "request"; author: string })
  /** Anything else that a maintainer said. It is context only. */
  | (Written & { kind: "remark"; author: string });

/** What the agent is told about a task. */
export interface Brief {
  body: string;
  /** The PRD or parent issue. */
  parent?: { title: string; body: string };
  /** Oldest first. */
  comments: TaskComment[];
  labels?: string[];
  /** The issues and pull requests that the task points to. */
  linked?: { name: string; title: string; state: string; text: string }[];
  attachments?: Attachment[];
  /** A sentence on each thing that is withheld from the agent. */
  withheld?: string[];
}

export interface TaskComment {
  /** `reporter`: the task's author, who is no maintainer. `history`: an entry in a PRD's History. */
  role: "maintainer" | "reporter" | "ralph" | "history";
  author?: string;
  text: string;
}

/** An image that the task shows. Ralph makes up the file's name. */
export interface Attachment {
  url: string;
  fileName: string;
  content: Uint8Array;
}

export const openChange = ({ change }: Task): Change | undefined => (change?.state === "open" ? change : undefined);

/** The published commit that new work must build on. */
export const publishedHead = ({ branch }: Task): Commit | undefined => (branch.spent ? undefined : branch.head);

export const hasNote = ({ notes }: Change, id: string): boolean => notes.some((note) => note.id === id);

/** The id of the escalation for a change that is over: one that a person closed, or a merged revert. */
export const closedNoteId = (change: number): string => `closed-${change}`;

/** Whether the forge has worked out if the change can be merged. */
export const isMergeabilityKnown = ({ mergeability }: Change): boolean =>
  mergeability === "clear" || mergeability === "blocked";
