import type { Work } from "../../model/progress.ts";
import { DIFF_LIMIT } from "../../model/prompt.ts";
import type { StepContext, WorktreePorts } from "./context.ts";

/** Emits what the task's work changes, and where it is. A review of the same commit reuses the diff. */
export async function announceWork(
  { ports, task }: StepContext<WorktreePorts>,
  { commit, sealed }: Work,
): Promise<void> {
  const { repository, workspace, emit } = ports;
  // People pass a run's page on, and only a sealed commit has been through the leak check.
  const leaks = !sealed && (await workspace.findLeak(await repository.read(commit), "")) !== undefined;
  const diff = leaks ? undefined : await repository.diff(task.target.head, commit, DIFF_LIMIT);
  emit({ type: "work-saved", task: task.key, commit, branch: task.branch.name, diff });
}
