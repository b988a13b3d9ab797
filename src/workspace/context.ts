import type { Project } from "../config/project.ts";
import type { Emit } from "../events.ts";
import type { Git } from "../git/git.ts";
import type { Tree } from "../model/task.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { Outline } from "./tree-summary.ts";
import type { GitSettings } from "./git-settings.ts";

/** What all the worktrees of a run have in common. */
export interface Site {
  project: Project;
  git: Git;
  sandbox: Sandbox;
  settings: GitSettings;
  reserved: ReadonlySet<string>;
  /** The user's untracked files that each worktree gets. */
  copies: ReadonlySet<string>;
  emit: Emit;
  outline(tree: Tree): Promise<Outline>;
}
