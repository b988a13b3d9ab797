/**
 * All that the engine knows of the outside. Every write is safe to repeat, an expected refusal is a value, and a
 * failed read throws.
 */
import type { AgentAction, Usage } from "../events.ts";
import type { Description } from "./description.ts";
import type { Attempt, Escalation, OwnNote, Progress, WorktreeTag } from "./progress.ts";
import type { TargetCommit, TaskMerge } from "./target.ts";
import type { Attachment, Basis, Brief, Check, Commit, Task, Tree } from "./task.ts";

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
   * once only that is left. The push is a compare-and-swap, so it needs no claim.
   */
  deleteBranch(task: Task, beforePush?: () => void): Promise<void>;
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

export interface Lease {
  /** Aborted with `LeaseLost` once another runner has the claim. */
  readonly lost: AbortSignal;
  /** Throws `LeaseLost` unless the claim is still this runner's. It is free while the lease is fresh. */
  confirm(): Promise<void>;
  /** Never throws: a claim that cannot be released expires. */
  release(): Promise<void>;
  /** Ends the lease now, and tells the others with this runner's next push, within seconds, or on `release`. */
  releaseSoon(): void;
}

export type Claimed = { kind: "held"; lease: Lease } | { kind: "taken"; by: string };

export interface Claims {
  /** A task's progress travels with its claim: read it again after this. */
  task(key: string): Promise<Claimed>;
  /** The right to merge into a branch. */
  target(branch: string): Promise<Claimed>;
  /** Releases what dead runners left. The death of another machine's runner shows only in a later sweep. */
  sweep(): Promise<{ othersHold: boolean }>;
}

export interface ProgressStore {
  /** `noProgress` where there is none. */
  load(key: string): Promise<Progress>;
  /** The keys that have any. */
  keys(): Promise<string[]>;
  /** Also points the local branch `ralph/<key>` at the work. */
  save(key: string, progress: Progress): Promise<void>;
  /** Keeps work that the task has no more use for on a branch of its own, and returns that branch's name. */
  shelve(key: string, commit: Commit): Promise<string>;
  /** Forgets a finished task, and deletes the local branch if nobody has added to it. */
  remove(key: string): Promise<void>;
}

export interface Conflict {
  path: string;
  /** Git's index entries for the path's sides, so that the agent sees a real merge. None after the first call. */
  stages: string[];
}

/** A commit that is yet to be made. With several parents, it is a merge. */
export interface Draft {
  tree: Tree;
  parents: Commit[];
}

/** A merge of `theirs` into `ours`, during which a call changed the files from `before` to `after`. */
export interface EditedMerge extends Pick<Snapshot, "wasReset"> {
  ours: Commit;
  theirs: Commit;
  before: Tree;
  after: Tree;
  /** Looks only at files that the call took whole from `ours`, by a reset or by choosing that side of a conflict. */
  onlyWholesale?: boolean;
}

export interface RestoredMerge {
  tree: Tree;
  /** The paths in which something was put back. */
  restored: string[];
  /** Those of them that the agent must resolve again. */
  conflicted: string[];
}

/** The repository's objects. Nothing here touches a working tree or a branch. */
export interface Repository {
  read(commit: Commit): Promise<Draft>;
  contains(commit: Commit, ancestor: Commit): Promise<boolean>;
  /** The best common ancestor. Undefined if there is none, or if this repository does not have `other`. */
  mergeBase(commit: Commit, other: Commit): Promise<Commit | undefined>;
  /** Where there are conflicts, the tree holds git's markers. */
  merge(ours: Commit, theirs: Commit): Promise<{ tree: Tree; conflicts: Conflict[] }>;
  /** The trailers that `commit` and `sign` add to every message: the sign-off, if there is to be one. */
  signOff(): Promise<string[]>;
  /** Unsigned and without hooks, so that nothing can refuse it. */
  commit(draft: Draft, message: string): Promise<Commit>;
  /** Signed if the user's git is set to sign. Throws a `UserError` where signing fails. */
  sign(draft: Draft, message: string): Promise<Commit>;
  /** The same tree as one signed commit on the target's history, if `head` holds merges and only the user's commits. */
  linearize(head: Commit, target: Commit, message: string): Promise<Commit>;
  /** What `head` changes since it left `target`. A renamed file counts under both names. */
  changedPaths(target: Commit, head: Commit): Promise<string[]>;
  /** The same as a complete list of files, and a patch of at most `limit` characters in which source comes first. */
  diff(target: Commit, head: Commit, limit: number): Promise<string>;
  differingPaths(one: Tree, other: Tree): Promise<string[]>;
  listFiles(tree: Tree): Promise<string[]>;
  readFile(tree: Tree, path: string): Promise<string>;
  /** `tree` with these texts in its files, by their paths. */
  writeFiles(tree: Tree, texts: ReadonlyMap<string, string>): Promise<Tree>;
  /** `tree` with these paths as `source` has them. */
  takeFiles(tree: Tree, source: Tree, paths: readonly string[]): Promise<Tree>;
  /** `after`, with whatever `theirs` brought in cleanly and the call undid put back. Other edits stay. */
  restoreMerge(edited: EditedMerge): Promise<RestoredMerge>;
  /** Those of `paths` in which conflict markers remain. */
  unresolved(tree: Tree, paths: readonly string[]): Promise<string[]>;
}

/** `refusedHosts` are those that the sandbox kept a failed command from. Its `output` names them too. */
export type Outcome = { passed: true } | { passed: false; output: string; refusedHosts?: string[] };

/** `refusedMessage`: the hook that failed is the one that checks the message. */
/** With `noHooks`, nothing ran, and the files are as they were. */
export type HooksRun = Outcome & { message: string; refusedMessage?: boolean; noHooks?: true };

export type GateRun = Outcome & {
  /** The tree that the gate left, if it changed tracked files. */
  rewritten?: Tree;
  /** The output of a first try that failed, where the second passed. */
  flaky?: string;
  setupFailed?: boolean;
};

export interface Snapshot {
  tree: Tree;
  /** A sentence for each file or folder that is over the size limits, and is therefore not in the tree. */
  leftOut: string[];
  /** Since the checkout, git has been told to reset, stash or abort a merge. */
  wasReset: boolean;
}

export interface Worktree {
  readonly path: string;
  /** Makes the files exactly `draft.tree`, as uncommitted changes on its parents. Only what a fresh clone would have after `setup` stays. */
  checkout(draft: Draft, conflicts?: readonly Conflict[]): Promise<void>;
  /** Runs `setup`, unless what it made here is still unchanged and up to date. */
  prepare(signal: AbortSignal): Promise<Outcome>;
  /** Runs `build` and `test` after `checkout` and `prepare`, and undoes what they do to tracked files. */
  gate(signal: AbortSignal): Promise<GateRun>;
  /** Runs the project's commit hooks after `checkout` and `prepare`. They may rewrite the files and the message. */
  runHooks(message: string, signal: AbortSignal): Promise<HooksRun>;
  /** The tree that the files make up now, whatever the agent did with git. */
  snapshot(): Promise<Snapshot>;
  /** No commit can hold an edit inside a submodule. The result names those made from now on, which the next checkout discards. */
  watchSubmodules(): Promise<() => Promise<string[]>>;
  /** While a tag is set, the files are work that `Workspace.recover` must save after a crash. */
  tag(tag: WorktreeTag | undefined): Promise<void>;
}

export interface Workspace {
  /**
   * Names the target's head, whose code is the maintainers'. A command that is refused a host gets it if the target uses it
   * too. If the target is refused as well, the command throws a `UserError`, so that no task is charged.
   */
  setTarget(head: Commit): void;
  /** Lends a worktree: an idle one that already holds `tree` if there is one, else any idle one, else a new one. */
  use<T>(tree: Tree, work: (worktree: Worktree) => Promise<T>): Promise<T>;
  /**
   * Stops what dead runs left running, hands over the files of their tagged worktrees, and removes them. It also hands
   * over work that this run failed to save.
   */
  recover(save: (tag: WorktreeTag, snapshot: Snapshot) => Promise<void>): Promise<void>;
  /** Why the draft and its message must not be pushed: they hold a known token, a file from `copy`, or a worktree's path. */
  findLeak(draft: Draft, message: string): Promise<string | undefined>;
  /** Whether this tree has passed today's gate, in any run. */
  hasPassed(tree: Tree): Promise<boolean>;
  /** `dirtied` lists the tracked files that the gate rewrote. */
  markPassed(tree: Tree, dirtied: string[]): Promise<void>;
  /** The `dirtied` with which the tree passed. Undefined if it has not passed. */
  dirtiedByGate(tree: Tree): Promise<string[] | undefined>;
  /** The output that `markFailed` was given for this tree under today's gate, in any run. */
  knownFailure(tree: Tree): Promise<string | undefined>;
  /** Only for the trees of the checks on tests. A tree that could land is always gated again. */
  markFailed(tree: Tree, output: string): Promise<void>;
}

export interface AgentCall {
  mode: string;
  /** `RALPH_TASK`. */
  task: string;
  role: "author" | "reviewer";
  readOnly: boolean;
  prompt: string;
  /** The agent gets these as files outside `cwd`, and is told where. */
  attachments?: readonly Attachment[];
  cwd: string;
  /** This call's part of `--max-cost`, for a CLI that can hold itself to it. */
  maxDollars?: number;
  /** The agents that have crashed or timed out on this task, oldest first. The others of the chain go before them. */
  failedAgents?: readonly string[];
  signal: AbortSignal;
  onAction(activity: AgentAction): void;
  /** Gets the hosts that the sandbox refused to the agent. Without it, they are emitted as belonging to no task. */
  onRefusedHosts?(hosts: string[]): void;
  /** What each process used, however it ended. One call may run several, along the fallback chain. */
  onUsage(agent: string, usage: Usage): void;
}

/** `by` names the agent that answered, and its model. */
export type AgentAnswer =
  | { kind: "answered"; message: string; by?: string }
  | { kind: "failed"; cause: "crash" | "timeout"; why: string; agent?: string };

/** What has been spent of `--max-cost`. It outlasts a run that is cut off. */
export interface Spending {
  /** Dollars that the same command had spent when it was cut off. */
  readonly before: number;
  /** Saves the total before it returns. */
  record(dollars: number): void;
}

export interface Agent {
  /**
   * Waits out rate limits and retries passing faults by itself. Throws a `UserError` for an agent that cannot work at
   * all, and the signal's reason once it is aborted and every process has ended.
   */
  call(call: AgentCall): Promise<AgentAnswer>;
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
