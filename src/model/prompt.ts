import type { CurrentDescription } from "./description.ts";
import type { Attempt, WritingMode } from "./progress.ts";
import type { Brief, Task } from "./task.ts";
import type { Evidence } from "./evidence.ts";

export type LoopMode = WritingMode | "plan" | "review" | "feature-pr";

/** What one call is told. Rendering bounds each part. */
export interface PromptFacts {
  task: Task;
  brief: Brief;
  history?: readonly Attempt[];
  plan?: string;
  /** The output of the gate on the bare target, while it fails. */
  targetFailure?: string;
  /** What the branch changes so far. */
  diff?: string;
  /** How the change is described so far. */
  description?: CurrentDescription;
  /** For a review: how the conflicts since the last verdict were resolved. */
  resolution?: string;
  /** For a review: what Ralph has found out by itself. */
  evidence?: Evidence;
  /** For a review: the changed instruction files, which the worktree holds as the target has them. */
  replaced?: readonly string[];
  findings?: readonly string[];
  conflicts?: readonly string[];
  /** The tasks of a feature. */
  tasks?: readonly { name: string; title: string }[];
}

export interface Prompts {
  render(mode: LoopMode, facts: PromptFacts): Promise<string>;
}

/** In characters. It leaves room for the rest of a prompt in the 64,000 tokens of the smaller models. */
export const DIFF_LIMIT = 60_000;
export const RESOLUTION_LIMIT = 20_000;

/** Where agents write down what they learned. A change to nothing else does not do a task. */
export const LEARNINGS = "ralph/learnings";
