import type { RunPorts } from "./engine.ts";
import { withAttempt } from "../model/progress.ts";
import { collectWork } from "./steps/collect-work.ts";
import { saveDraft } from "./steps/starting-point.ts";
import { shelve } from "./steps/context.ts";

/** Saves what dead runs left in their worktrees, as unfinished work of their tasks. */
export function recoverWork(
  ports: Pick<RunPorts, "workspace" | "repository" | "store" | "clock" | "emit">,
): Promise<void> {
  const { workspace, repository, store, clock } = ports;
  return workspace.recover(async ({ key, name, start, basis, work }, snapshot) => {
    const task = { key, name };
    const { tree, conflicts, refusals } = await collectWork(ports, task, { ...start, mode: work.mode }, snapshot);
    const saved = (await store.load(key)).work;
    const isNew = tree !== start.tree && !(saved && tree === (await repository.read(saved.commit)).tree);
    const draft = isNew ? await saveDraft(repository, { tree, parents: start.parents }, name) : undefined;
    const progress = await store.load(key);
    if (progress.work?.commit !== basis) {
      if (draft) await shelve(ports, task, draft.commit, "the task has gone on since the run that made it died");
    } else if (draft || refusals.length > 0) {
      const failure = { cause: "refused" as const, text: refusals.join("\n\n") };
      const refused = withAttempt(progress.history, { at: clock.now(), mode: work.mode, summary: "", failure });
      await store.save(key, {
        ...progress,
        work: draft ? { ...work, ...draft, conflicts: [...new Set([...work.conflicts, ...conflicts])] } : progress.work,
        history: refusals.length > 0 ? refused : progress.history,
      });
    }
  });
}
