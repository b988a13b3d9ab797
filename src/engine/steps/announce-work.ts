import type { Work } from "../../model/progress.ts";
import { DIFF_LIMIT } from "../../model/prompt.ts";
import type { Commit } from "../../model/task.ts";
import type { StepContext, WorktreePorts } from "./context.ts";

/** Emits what the task's work changes, and where it is. A review of the same commit reuses the diff. */
export async function announceWork(context: StepContext<WorktreePorts>, work: Work): Promise<void> {
  const { ports, task } = context;
  const diff = await diffUnlessLeaking(context, work, work.commit);
  ports.emit({ type: "work-saved", task: task.key, commit: work.commit, branch: task.branch.name, diff });
}

/**
 * The diff from the target to `tip`, a commit that holds the saved work. Work that holds a secret has none, since diffs
 * and prompts end up on a run's page, which people pass on. Sealed work has passed the leak check already.
 */
export async function diffUnlessLeaking(
  { ports: { repository, workspace }, task }: StepContext<WorktreePorts>,
  work: Work | undefined,
  tip: Commit,
): Promise<string | undefined> {
  if (work && !work.sealed && (await workspace.findLeak(await repository.read(work.commit), ""))) return undefined;
  return repository.diff(task.target.head, tip, DIFF_LIMIT);
}
