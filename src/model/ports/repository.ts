/** Git's objects, as the engine uses them. */
import type { Commit, Tree } from "../task.ts";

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
export interface EditedMerge {
  /** The agent moved or reset the worktree's git state, as `git merge --abort` does. */
  wasReset: boolean;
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
  /** False if this repository does not have `ancestor`, as after a force-push that removed it. */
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
