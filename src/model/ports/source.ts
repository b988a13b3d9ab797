/** The backlog and the forge. Every write is safe to repeat, an expected refusal is a value, and a failed read throws. */
import type { Description } from "../description.ts";
import type { Attempt, Escalation, OwnNote } from "../progress.ts";
import type { TargetCommit, TaskMerge } from "../target.ts";
import type { Basis, Brief, Check, Commit, Task, Tree } from "../task.ts";

export interface Backlog {
  /**
   * Every task in scope that is open or still has something to tidy, most urgent first, each with its change. After the
   * first call it reads only what changed, and the tasks in `recheck`, whose checks can move without a trace.
   */
  list(recheck: readonly string[]): Promise<Task[]>;
  /** One task as it is now, open or closed. Undefined if it is gone or has left the scope. */
  read(key: string): Promise<Task | undefined>;
  brief(task: Task): Promise<Brief>;
  /** Lifts a `blocked` or `answered` hold, and the flag on the task's change. */
  unblock(task: Task): Promise<void>;
  /** Says why, as a note with the escalation's id if there is a change, and holds the task for a person. */
  escalate(task: Task, escalation: Escalation, history: readonly Attempt[]): Promise<void>;
  close(task: Task): Promise<void>;
  /** Opens a task again whose merge has been reverted. */
  reopen(task: Task, why: string): Promise<void>;
}

/** `moved`: what the write was decided on has changed since. */
export type Pushed = { kind: "done" } | { kind: "moved" } | Refused;

export type Merged = { kind: "merged"; commit: Commit } | { kind: "queued" } | { kind: "moved" } | Refused;

export type Refused = { kind: "refused" } & Reason;

/** Why Ralph cannot go on, and what a person can do about it. */
export interface Reason {
  why: string;
  next: string;
}

/** A gated merge: `head` into `target` gives `tree`. */
export interface Landing {
  head: Commit;
  target: Commit;
  tree: Tree;
  history: readonly Attempt[];
}

export interface Forge {
  /** Makes these commits readable in the repository. It costs nothing where they are. */
  fetch(commits: readonly Commit[]): Promise<void>;
  /** Moves the task's branch from `task.branch.head` to `commit`. */
  push(task: Task, commit: Commit): Promise<Pushed>;
  /**
   * Opens a draft change from the task's branch, or adopts the one that is open. `evidence` is Ralph's own text, and
   * `basis` comes back as `Change.basis`, on any machine.
   */
  open(task: Task, description: Description & { evidence?: string }, basis: Basis | undefined): Promise<void>;
  /** Replaces these parts of the open change's description, except those that a person has written. */
  describe(task: Task, parts: Partial<Description>): Promise<void>;
  /** Adds the note to the task's change, unless its id is there. */
  post(task: Task, note: OwnNote): Promise<void>;
  markReady(task: Task): Promise<void>;
  /** The commit that it reports is the one that should hold `landing.tree`. */
  merge(task: Task, landing: Landing): Promise<Merged>;
  /** Takes the task's change out of the forge's merge queue, if it is still in it. */
  dequeue(task: Task): Promise<void>;
  /** Closes the task's open change without merging it. */
  withdraw(task: Task): Promise<void>;
  /** The merges of tasks' changes from the target's head back to this one, which is the last. Empty if the target lacks it. */
  mergesSince(commit: Commit): Promise<TaskMerge[]>;
  /**
   * Deletes the task's branch, if it is still at `task.branch.head`. A forge that does so with a push calls `beforePush`
   * once only that is left. The push is a compare-and-swap, so it needs no claim. Until `hurry` is aborted, it may wait a
   * few seconds to share a push with others.
   */
  deleteBranch(task: Task, beforePush?: () => void, hurry?: AbortSignal): Promise<void>;
}

export interface CheckFailure {
  checks: Check[];
  /** The part of their log and annotations that tells why. Missing for checks that were too many to read. */
  text?: string;
}

export interface Ci {
  /** False where the token or the CI system does not allow it. */
  rerun(failed: readonly Check[]): Promise<boolean>;
  /** The distinct errors among the failed checks, for a bounded number of requests. Each check is in one result. */
  explain(failed: readonly Check[]): Promise<CheckFailure[]>;
  /**
   * The target's latest commits, newest first, from its head as the backlog last read it. Empty, and at no cost, where
   * no check runs on the target.
   */
  followTarget(): Promise<TargetCommit[]>;
}

/** A reviewer that the forge provides. Its answer arrives as a note. */
export interface ReviewBot {
  ask(task: Task): Promise<{ kind: "asked" } | Refused>;
}

/** A branch that collects a feature's tasks. */
export interface Feature {
  label: string;
  branch: string;
  /** Freshly fetched. `head` is missing until the branch exists. */
  read(): Promise<{ base: { name: string; head: Commit }; head?: Commit }>;
  push(commit: Commit, expected: Commit | undefined): Promise<Pushed>;
  /** For a backlog that is kept in git: the base has edits to it that the branch lacks, and that may be new work. */
  lacksBacklogEdits?(): Promise<boolean>;
}

/** The pull request that hands a finished feature to people. */
export interface FeatureProposal {
  /** The open pull request, or the merged or closed one that holds the branch as it is. */
  find(): Promise<{ number: number; url: string; state: "draft" | "open" | "merged" | "closed" } | undefined>;
  /** The feature's PRD, and its tasks. */
  outline(): Promise<{ title: string; body: string; tasks: { name: string; title: string }[] }>;
  /** Opens it or promotes the draft, and returns its address. The description and the title are the agent's. */
  open(description: string, title?: string): Promise<string>;
}

/** A backlog with the forge that its changes go to. */
export interface Source {
  /** What the run covers, in words: `issues labelled prd/widget in acme/app`. */
  scope: string;
  /** The branch that changes merge into. */
  target: string;
  backlog: Backlog;
  forge: Forge;
  /** Only a forge that can have CI has this. */
  ci?: Ci;
  bot?: ReviewBot;
  /** Until its branch exists, tasks report its base as their target's head. */
  feature?: Feature;
  proposal?: FeatureProposal;
  /** The forge can only rebase, so a branch must hold no merge commits. */
  linear: boolean;
  /** Task files that Ralph alone writes. An agent's edits to them are dropped, and Ralph's need no gate. */
  reserved: string[];
}
