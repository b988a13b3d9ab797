import { UserError } from "../errors.ts";

/** What a command works on. */
export type Scope = { label?: string } & (
  | { kind: "issues"; issues?: number[] }
  | { kind: "files"; file?: string; tasks?: string[]; pr: boolean }
  | { kind: "prompt"; argument: string; fresh: boolean }
);

/** The arguments and flags that choose a scope. */
export interface ScopeFlags {
  argument?: string;
  local: boolean;
  label?: string;
  issues?: number[];
  tasks?: string[];
  pr?: boolean;
  fresh?: boolean;
}

/** Without a GitHub repository, the backlog is the task files. */
export function chooseScope(flags: ScopeFlags, { repo }: { repo?: string }): Scope {
  const { argument, local, issues, tasks, pr = false, fresh = false } = flags;
  const label = readLabel(flags.label);
  const isPrompt = argument !== undefined && !local;
  if (issues && (local || isPrompt || tasks)) {
    throw new UserError(
      "--issue names a GitHub issue, so it cannot go with --local, --task or a prompt.",
      "Leave one of them out.",
    );
  }
  if (isPrompt) {
    if (tasks || pr) {
      throw new UserError(`${pr ? "--pr" : "--task"} is for task files, not for a prompt.`, "Add --local, or drop it.");
    }
    return { kind: "prompt", argument, label, fresh };
  }
  if (fresh) throw forPromptsOnly("--fresh");
  if (pr && label === undefined) {
    throw new UserError("--pr opens a feature's pull request, and no feature is named.", "Add --label NAME.");
  }
  if (local || tasks || (repo === undefined && !issues)) {
    return { kind: "files", file: argument, label, tasks, pr };
  }
  if (pr) throw new UserError("--pr is for task files.", "Add --local. With issues, --label opens the pull request.");
  return { kind: "issues", label, issues };
}

/** One task, as a command's TASK argument names it. */
export type TaskName =
  { kind: "issue"; issue: number; label?: string } | { kind: "file"; task: string; file?: string; label?: string };

/** A number is an issue, unless the flags or the lack of a GitHub repository say that it is a task's id. */
export function chooseTask(
  task: string,
  { local, file, label }: { local: boolean; file?: string; label?: string },
  { repo }: { repo?: string },
): TaskName {
  const [, number] = /^(?:#|issue-)?(\d+)$/.exec(task.trim()) ?? [];
  if (number && repo && !local && file === undefined)
    return { kind: "issue", issue: Number(number), label: readLabel(label) };
  return { kind: "file", task: task.trim(), file, label: readLabel(label) };
}

export const forPromptsOnly = (flag: string): UserError =>
  new UserError(`${flag} is for a single prompt.`, `Drop it, or give a prompt: ralph run "Add a search box" ${flag} …`);

/** Accepts `prd/NAME` and `feat/NAME` too, since people copy the name from the label or the branch. */
export function readLabel(written: string | undefined): string | undefined {
  const label = written?.trim().replace(/^(prd|feat)\//i, "");
  // An unset variable in a script must not widen the run to the whole backlog.
  if (label === "") throw new UserError("--label is empty.", "Name a feature, as in --label search, or drop the flag.");
  return label;
}
