import type { Conflict, Draft, Repository } from "../../model/ports/repository.ts";
import type { Work } from "../../model/progress.ts";
import { type Commit, openChange } from "../../model/task.ts";
import type { StepContext } from "./context.ts";

export type MergeSides = Record<"ours" | "theirs", Commit>;

export interface StartingPoint extends Draft {
  /** A commit that holds the tree, for diffs and further merges. */
  tip: Commit;
  conflicts: Conflict[];
  /** The merges that were made to get here. */
  merges: MergeSides[];
}

/**
 * The commit that the next piece of work goes into: saved work, plus whatever people have pushed to the branch's `head`
 * since, plus the target if wanted. Unsealed work is carried as uncommitted changes, so what failed the hooks or held a
 * secret leaves no trace.
 */
export async function startingPoint(
  repository: Repository,
  { work, head, target, withTarget }: { work?: Work; head?: Commit; target: Commit; withTarget: boolean },
): Promise<StartingPoint> {
  const tip = work?.commit ?? head ?? target;
  const saved = await repository.read(tip);
  const replaceable = work && !work.sealed && !(head && (await repository.contains(head, tip)));
  let start: StartingPoint = {
    tip,
    tree: saved.tree,
    parents: replaceable ? saved.parents : [tip],
    conflicts: [],
    merges: [],
  };
  if (work && head && head !== work.onto) start = await mergeInto(repository, start, head);
  return withTarget && start.conflicts.length === 0 ? mergeInto(repository, start, target) : start;
}

async function mergeInto(repository: Repository, start: StartingPoint, other: Commit): Promise<StartingPoint> {
  if (await repository.contains(start.tip, other)) return start;
  const { tree, conflicts } = await repository.merge(start.tip, other);
  const parents: Commit[] = [];
  for (const parent of start.parents) if (!(await repository.contains(other, parent))) parents.push(parent);
  parents.push(other);
  const merges = [...start.merges, { ours: start.tip, theirs: other }];
  return { tip: await repository.commit({ tree, parents }, "Merge in progress"), tree, parents, conflicts, merges };
}

/** Commits a draft in a way that nothing can refuse. For a draft that adds nothing, its parent is returned. */
export async function saveDraft(
  repository: Repository,
  draft: Draft,
  name: string,
): Promise<Pick<Work, "commit" | "sealed">> {
  const [parent, ...merged] = draft.parents;
  const empty = parent && merged.length === 0 && (await repository.read(parent)).tree === draft.tree;
  if (empty) return { commit: parent, sealed: true };
  return { commit: await repository.commit(draft, `Unfinished work on ${name}`), sealed: false };
}

/** Notes that the task's work is about to build on the target's head, and, for an implementing call, what it read. */
export async function recordBasis(context: StepContext<"repository">, revision?: string): Promise<void> {
  const { ports, task, progress } = context;
  const known = progress.basis ?? openChange(task)?.basis;
  const targets: Commit[] = [];
  for (const old of known?.targets ?? []) {
    if (!(await ports.repository.contains(task.target.head, old))) targets.push(old);
  }
  const basis = { revision: revision ?? known?.revision ?? "", targets: [...targets, task.target.head] };
  if (JSON.stringify(basis) !== JSON.stringify(progress.basis)) await context.update({ basis });
}
