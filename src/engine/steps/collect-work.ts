import type { Draft, EditedMerge } from "../../model/ports/repository.ts";
import type { Snapshot } from "../../model/ports/workspace.ts";
import type { WritingMode } from "../../model/progress.ts";
import type { Task, Tree } from "../../model/task.ts";
import { bound } from "../../text/bound.ts";
import type { Engine } from "../engine.ts";
import type { MergeSides } from "./starting-point.ts";

/** What a call in a writing mode left, as far as it may be committed. */
export interface CollectedWork {
  tree: Tree;
  /** The paths that have conflicts again, because the agent abandoned a merge. */
  conflicts: string[];
  /** Tells the agent what it must put right before the work can count as finished. */
  refusals: string[];
}

const list = (paths: Iterable<string>): string => bound([...new Set(paths)].join(", "), 1000);

type CallStart = Draft & { mode: WritingMode; merges: MergeSides[] };

function mergesToCheck({ mode, parents, merges }: CallStart): Pick<EditedMerge, "ours" | "theirs" | "onlyWholesale">[] {
  // The parents cover a merge that an earlier call began and left unfinished.
  const [ours = "", ...others] = parents;
  const begunNow = merges.filter((merge) => merge.ours !== ours || !others.includes(merge.theirs));
  const incoming = [...others.map((theirs) => ({ ours, theirs })), ...begunNow];
  if (mode !== "merge") return incoming;
  // The branch's own side may hold a person's commits. The agent may adapt that side freely, but not drop it unread.
  return [...incoming, ...incoming.map((merge) => ({ ours: merge.theirs, theirs: merge.ours, onlyWholesale: true }))];
}

/** Takes a worktree's snapshot as the task's work, with all that the merges under way brought in cleanly. */
export async function collectWork(
  { repository, emit }: Pick<Engine, "repository" | "emit">,
  task: Pick<Task, "key" | "name">,
  start: CallStart,
  { tree, leftOut, wasReset }: Snapshot,
): Promise<CollectedWork> {
  const [restored, conflicts]: [string[], string[]] = [[], []];
  for (const merge of mergesToCheck(start)) {
    const result = await repository.restoreMerge({ ...merge, before: start.tree, after: tree, wasReset });
    tree = result.tree;
    restored.push(...result.restored);
    conflicts.push(...result.conflicted);
  }

  const refusals: string[] = [];
  const warn = (text: string): void => emit({ type: "notice", level: "warn", task: task.key, text });
  if (restored.length > 0)
    warn(`The agent undid part of a merge on ${task.name}. Ralph put it back in ${list(restored)}.`);
  if (conflicts.length > 0) {
    refusals.push(
      `The merge was aborted, reset or stashed, so Ralph has merged again. Resolve ${list(conflicts)} by editing, ` +
        "and leave the merge in progress.",
    );
  }
  if (leftOut.length > 0) {
    const reasons = bound(leftOut.join("\n"), 2000);
    warn(`Some files of ${task.name} cannot be committed.\n${reasons}`);
    refusals.push(
      `These files cannot be committed, so they were discarded. The rest of the work is kept.\n${reasons}\n` +
        "If tools make them, add them to .gitignore. If the task needs them committed, say that it is blocked, and why.",
    );
  }
  return { tree, conflicts, refusals };
}
