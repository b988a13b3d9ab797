import type { Repository } from "../../model/ports/repository.ts";
import { RESOLUTION_LIMIT } from "../../model/prompt.ts";
import type { Change, Commit } from "../../model/task.ts";

/**
 * How the conflicts that arose since the change's last verdict were resolved: a diff from git's own merge, with its
 * markers, to the change's head. Undefined if there were none, or if this clone lacks the commit that was reviewed.
 */
export async function describeResolution(
  repository: Repository,
  { head, notes }: Change,
  target: Commit,
): Promise<string | undefined> {
  const reviewed = notes.filter((note) => note.kind === "verdict").findLast(({ commit }) => commit !== head)?.commit;
  if (!reviewed || !(await repository.mergeBase(head, reviewed))) return undefined;
  const { tree, conflicts } = await repository.merge(reviewed, (await repository.mergeBase(head, target)) ?? reviewed);
  if (conflicts.length === 0) return undefined;
  const before = await repository.commit({ tree, parents: [head] }, "The merge with its conflicts");
  const after = await repository.commit({ tree: (await repository.read(head)).tree, parents: [before] }, "Resolved");
  return repository.diff(before, after, RESOLUTION_LIMIT);
}
