/** Worktrees, and the commands of the project that run in them. */
import type { WorktreeTag } from "../progress.ts";
import type { Commit, Tree } from "../task.ts";
import type { Conflict, Draft } from "./repository.ts";

/** `refusedHosts` are those that the sandbox kept a failed command from. Its `output` names them too. */
export type Outcome = { passed: true } | { passed: false; output: string; refusedHosts?: string[] };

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
