/** What a backlog and a forge report. All of it is plain data, and all text in it comes from trusted people. */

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
  hold?: Hold;
  dependencies: Dependency[];
  target: { name: string; head: Commit };
  branch: Branch;
  /** The latest change. One that was merged before the task was reopened is left out. */
  change?: Change;
}

/** Why a task is not to be worked on, whatever state its change is in. */
export type Hold =
  /** Marked as blocked, and not by Ralph. It may lift the mark once the task's dependencies are met. */
  | { kind: "blocked"; why: string; next: string }
  /** Only a person lifts it: an escalation, `hitl`, a dependency written as prose. */
  | { kind: "person"; why: string; next: string }
  /** Shown by `status`, and no part of the run: a stranger's issue, a container, a draft PRD. */
  | { kind: "ignored"; why: string; next?: string };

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
}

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
  /** It still bears the mark of an escalation. */
  flagged: boolean;
  /** Oldest first. */
  notes: Note[];
  /** The newest run of each check on `head`, without ignored ones. A required one that has not reported is pending. */
  checks: Check[];
  /** A workflow, a required check or checks on the target show that CI should report on this change. */
  expectsChecks: boolean;
  /** The forge's own view. `behind` only where its rules forbid that; `unknown` also while its head trails the branch. */
  mergeability: "clear" | "unknown" | "conflicting" | "behind" | "queued" | "blocked";
  /** A person's approval that is owed, their objection, or the rule that blocks, as a sentence. */
  objection?: string;
}

export interface Check {
  /** A re-run has a new id. */
  id: string;
  name: string;
  /** `cannot-run`: it waits for approval to start, or CI itself is broken. */
  state: "passed" | "pending" | "failed" | "cannot-run";
  url?: string;
}

interface Written {
  /** Unique within the change. Ralph's own notes keep the id that they were posted with. */
  id: string;
  text: string;
}

/** A review of one commit. The shell-script Ralph names none. */
export type Verdict = Written & { kind: "verdict"; approved: boolean; commit?: Commit; bot: boolean };
/** A fix round: the notes that it answers, and whether it changed the code or only disputed. */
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
  | (Written & { kind: "escalation" })
  /** The bot's review of this commit failed or was unclear. */
  | (Written & { kind: "undecided"; commit: Commit })
  /** A maintainer's finding: a review that requests changes, an unresolved thread, a `/ralph` comment. */
  | (Written & { kind: "request"; author: string })
  /** Anything else that a maintainer said. It is context only. */
  | (Written & { kind: "remark"; author: string });

/** What the agent is told about a task. */
export interface Brief {
  body: string;
  /** The PRD or parent issue. */
  parent?: { title: string; body: string };
  /** Maintainers' comments on the task, oldest first. */
  comments: { author: string; text: string }[];
}

export const openChange = ({ change }: Task): Change | undefined => (change?.state === "open" ? change : undefined);

/** The published commit that new work must build on. */
export const publishedHead = ({ branch }: Task): Commit | undefined => (branch.spent ? undefined : branch.head);

/** Whether the forge has made up its mind on a change that git finds up to date enough and free of conflicts. */
export const isSettled = ({ mergeability }: Change): boolean => mergeability === "clear" || mergeability === "blocked";
