import { z } from "zod";
import type { RunPorts } from "./engine.ts";
import { Work } from "../model/progress.ts";
import { saveDraft } from "./steps/starting-point.ts";
import { shelve } from "./steps/context.ts";

const Tag = z.object({
  version: z.literal(1),
  key: z.string(),
  name: z.string(),
  start: z.object({ tree: z.string(), parents: z.array(z.string()) }),
  /** The saved work that the call went on from. */
  basis: z.string().optional(),
  work: Work.omit({ commit: true, sealed: true }),
});

/** What a later run must know to save a worktree's files, should this one die during the call. */
export const tagFor = (tag: Omit<z.infer<typeof Tag>, "version">): string =>
  JSON.stringify(Tag.parse({ version: 1, ...tag }));

/** Saves what dead runs left in their worktrees, as unfinished work of their tasks. */
export function recoverWork(ports: Pick<RunPorts, "workspace" | "repository" | "store" | "emit">): Promise<void> {
  const { workspace, repository, store } = ports;
  return workspace.recover(async (tag, tree) => {
    const { key, name, start, basis, work } = Tag.parse(JSON.parse(tag));
    const saved = (await store.load(key)).work;
    if (tree === start.tree || (saved && tree === (await repository.read(saved.commit)).tree)) return;
    const draft = await saveDraft(repository, { tree, parents: start.parents }, name);
    const progress = await store.load(key);
    if (progress.work?.commit === basis) await store.save(key, { ...progress, work: { ...work, ...draft } });
    else await shelve(ports, { key, name }, draft.commit, "the task has gone on since the run that made it died");
  });
}
