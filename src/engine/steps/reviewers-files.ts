import { isInstructionFile, PROPOSED } from "../../model/instruction-files.ts";
import type { Draft, Repository } from "../../model/ports/repository.ts";
import type { Commit } from "../../model/task.ts";

/**
 * The files in which `head` is reviewed. The instruction files that it changes are `replaced` with the target's, or the
 * change's author could tell its reviewer what to think.
 */
export async function reviewersFiles(
  repository: Repository,
  target: Commit,
  head: Commit,
): Promise<{ draft: Draft; replaced: string[] }> {
  const { tree } = await repository.read(head);
  const replaced = (await repository.changedPaths(target, head)).filter(isInstructionFile);
  if (replaced.length === 0) return { draft: { tree, parents: [head] }, replaced };

  const proposed = new Map<string, string>();
  for (const path of await repository.listFiles(tree)) {
    if (replaced.includes(path)) proposed.set(path + PROPOSED, await repository.readFile(tree, path));
  }
  const restored = await repository.takeFiles(tree, (await repository.read(target)).tree, replaced);
  return { draft: { tree: await repository.writeFiles(restored, proposed), parents: [head] }, replaced };
}
