import { z } from "zod";
import type { Draft, ProgressStore, Repository, Workspace } from "./ports.ts";
import { Work } from "./progress.ts";
import { saveDraft } from "./steps/starting-point.ts";
import type { Task } from "./task.ts";

const Tag = z.object({
  version: z.literal(1),
  key: z.string(),
  name: z.string(),
  start: z.object({ tree: z.string(), parents: z.array(z.string()) }),
  work: Work.omit({ commit: true, sealed: true }),
});
type Tag = z.infer<typeof Tag>;

/** What a later run must know to save a worktree's files, should this one die during the call. */
export const tagFor = ({ key, name }: Task, { tree, parents }: Draft, work: Tag["work"]): string =>
  JSON.stringify({ version: 1, key, name, start: { tree, parents }, work } satisfies Tag);

interface Stores {
  workspace: Workspace;
  repository: Repository;
  store: ProgressStore;
}

/** Saves what dead runs left in their worktrees, as unfinished work of their tasks. */
export function recoverWork({ workspace, repository, store }: Stores): Promise<void> {
  return workspace.recover(async (tag, tree) => {
    const { key, name, start, work } = Tag.parse(JSON.parse(tag));
    const progress = await store.load(key);
    const saved = progress.work && (await repository.read(progress.work.commit)).tree;
    if (tree === start.tree || tree === saved) return;
    const draft = await saveDraft(repository, { tree, parents: start.parents }, name);
    await store.save(key, { ...progress, work: { ...work, ...draft } });
  });
}
