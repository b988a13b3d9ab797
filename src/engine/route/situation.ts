import type { Progress } from "../../model/progress.ts";
import type { Task } from "../../model/task.ts";

/** All that routing knows of one task. */
export interface Situation {
  task: Task;
  progress: Progress;
  /** The names of the tasks in a cycle of dependencies that this one is part of. */
  cycle?: string[];
  /** What git says of the open change against the target. */
  conflicts: boolean;
  behind: boolean;
  protectedPaths: string[];
  /** Since the change was last pushed, marked ready, queued or had its checks re-run. */
  waitedMs: number;
  /** Since the forge last knew whether it can be merged. Every move of the target makes it think again. */
  unclearMs: number;
  botAvailable: boolean;
  /** Ralph gave up on the task in this run, and nothing about it has changed since. */
  parked?: { why: string; next: string };
  now: number;
}
