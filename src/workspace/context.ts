import type { Project } from "../config/project.ts";
import type { Emit } from "../events.ts";
import type { Git } from "../git/git.ts";
import type { Commit, Tree } from "../model/task.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { BareTarget } from "./bare-target.ts";
import type { TreeSummary } from "./tree-summary.ts";
import type { GitSettings } from "./git-settings.ts";

/** What all the worktrees of a run have in common. */
export interface WorkspaceContext {
  project: Project;
  git: Git;
  sandbox: Sandbox;
  settings: GitSettings;
  /** Files and folders that only Ralph writes. An agent's edits to them are dropped. */
  reserved: ReadonlySet<string>;
  /** The user's untracked files that each worktree gets. */
  copiedFiles: ReadonlySet<string>;
  emit: Emit;
  bareTarget: BareTarget;
  /** Set for the one worktree that holds nothing but the target, whose commands may reach the public internet. */
  isBareTarget?: boolean;
  /** The commits at which the history of these must end for an agent, because the clone lacks older files. */
  historyEnds(heads: readonly Commit[]): Promise<Commit[]>;
  summarize(tree: Tree): Promise<TreeSummary>;
}
