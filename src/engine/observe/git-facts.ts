import { isInstructionFile } from "../../model/instruction-files.ts";
import type { Repository } from "../../model/ports/repository.ts";
import type { Progress } from "../../model/progress.ts";
import { type Commit, openChange, publishedHead, type Task } from "../../model/task.ts";
import type { GitFacts } from "../route/situation.ts";

/** The commits that must be fetched before `readGitFacts`. A task that nobody has started needs none. */
export function commitsToCompare(task: Task, progress: Progress | undefined): Commit[] {
  const change = openChange(task);
  if (!change && !progress?.work && !progress?.basis) return [];
  return [task.target.head, task.branch.head ?? [], change?.head ?? []].flat();
}

export async function readGitFacts(
  repository: Repository,
  task: Task,
  progress: Progress,
  isProtected: (path: string) => boolean,
): Promise<GitFacts> {
  const [target, change] = [task.target.head, openChange(task)];
  // Only the evidence knows of commits that a person has merged in from the target.
  const earlierTargets = [progress.basis?.targets, change?.basis?.targets, progress.evidence?.base].flatMap(
    (known) => known ?? [],
  );
  const removedIn = async (tip: Commit | undefined): Promise<Commit | undefined> =>
    tip && findRemovedCommit(repository, tip, target, earlierTargets);
  const [merge, upToDate, paths, workDiscarded, work, branch] = await Promise.all([
    change && repository.merge(target, change.head),
    !change || repository.contains(change.head, target),
    change ? repository.changedPaths(target, change.head) : [],
    isWorkDiscarded(repository, task, progress),
    removedIn(progress.work?.commit),
    removedIn(publishedHead(task)),
  ]);
  return {
    conflicts: merge !== undefined && merge.conflicts.length > 0,
    behind: !upToDate,
    protectedPaths: paths.filter(isProtected),
    editsInstructions: paths.some(isInstructionFile),
    workDiscarded,
    workPredatesMerge: await predatesMerge(repository, task, progress),
    removedFromTarget: { work, branch },
  };
}

async function isWorkDiscarded(repository: Repository, task: Task, { work }: Progress): Promise<boolean> {
  const head = publishedHead(task);
  if (!work || head === work.onto) return false;
  if (head === undefined || task.branch.workDiscarded) return true;
  if (await repository.contains(head, work.commit)) return false;
  // After a crash during a push, nothing tells whether the push arrived and a person then removed it.
  return work.pushing === true || (work.onto !== undefined && !(await repository.contains(head, work.onto)));
}

async function predatesMerge(repository: Repository, { change, target }: Task, { work }: Progress): Promise<boolean> {
  const landed = change?.landed;
  if (!work || !landed) return false;
  return (await repository.contains(target.head, landed)) && !(await repository.contains(work.commit, landed));
}

/** The newest commit in `tip` that was once on the target, and is no longer. */
async function findRemovedCommit(
  repository: Repository,
  tip: Commit,
  target: Commit,
  earlierTargets: readonly Commit[],
): Promise<Commit | undefined> {
  for (const earlier of new Set(earlierTargets)) {
    const fork = earlier === target ? undefined : await repository.mergeBase(tip, earlier);
    if (fork && !(await repository.contains(target, fork))) return fork;
  }
  return undefined;
}
