import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UserError } from "../errors.ts";
import type { Snapshot } from "../model/ports/workspace.ts";
import type { WorktreeTag } from "../model/progress.ts";
import { stopProcessesIn } from "../process/kill-tree.ts";
import { explainShortage, Shortage } from "../shortage.ts";
import { retryWithAccess } from "./safe-paths.ts";
import { belongsToDeadRun, randomSuffix, type RunLock } from "./run-lock.ts";
import type { WorkspaceContext } from "./context.ts";
import { takeSnapshot } from "./snapshot.ts";
import { hasUnsavedWork, readRecoveryMarker, writeRecoveryMarker } from "./recovery-marker.ts";
import { WorkingFiles } from "./working-files.ts";

export const worktreesIn = (folder: string): string[] =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => /^\d+$/.test(name))
    .map((name) => join(folder, name));

/** Removes a run's worktrees, apart from those that hold unsaved work. */
export async function removeSavedWorktrees(folder: string): Promise<void> {
  const worktrees = worktreesIn(folder);
  const removable = worktrees.some(hasUnsavedWork) ? worktrees.filter((path) => !hasUnsavedWork(path)) : [folder];
  // On Node 20, the asynchronous `rm` takes more than twice as long over a large worktree.
  for (const path of removable) await retryWithAccess(path, async () => rmSync(path, { recursive: true, force: true }));
}

/** Stops the processes that dead runs left, passes their unsaved work to `save`, and removes their worktrees. */
export async function recoverDeadRuns(
  context: WorkspaceContext,
  lock: RunLock,
  save: (tag: WorktreeTag, snapshot: Snapshot) => Promise<void>,
): Promise<void> {
  const { parent } = lock;
  const dead = readdirSync(parent).filter((entry) => belongsToDeadRun(parent, entry));
  const lockFiles = dead.filter((entry) => entry.includes(".owner"));
  for (const entry of dead.filter((name) => !lockFiles.includes(name))) {
    await Promise.all(worktreesIn(join(parent, entry)).map(stopProcessesIn));
    // Renaming the folder takes it over. If several runs start at once, only one of them succeeds.
    const folder = join(parent, `${lock.name}.${randomSuffix()}`);
    try {
      renameSync(join(parent, entry), folder);
    } catch (error) {
      if (existsSync(join(parent, entry))) throw error;
      continue;
    }
    for (const path of worktreesIn(folder).filter(hasUnsavedWork)) {
      await save(...(await readUnsavedWork(context, path)));
      await writeRecoveryMarker(path, undefined);
    }
    await removeSavedWorktrees(folder);
  }
  for (const entry of lockFiles) rmSync(join(parent, entry), { force: true });
}

/**
 * Passes on the work that this run itself failed to save, so that a watching run need not pay for it again. It takes
 * each worktree out of `paths`, unless the machine is still full. Work that still cannot be saved is left for the next run.
 */
export async function recoverOwnWork(
  context: WorkspaceContext,
  paths: Set<string>,
  save: (tag: WorktreeTag, snapshot: Snapshot) => Promise<void>,
): Promise<void> {
  for (const path of paths) {
    try {
      await save(...(await readUnsavedWork(context, path)));
      await writeRecoveryMarker(path, undefined);
    } catch (error) {
      if (explainShortage(error) instanceof Shortage) throw error;
    }
    paths.delete(path);
  }
}

async function readUnsavedWork(
  context: WorkspaceContext,
  path: string,
): Promise<[tag: WorktreeTag, snapshot: Snapshot]> {
  try {
    const { tag, baseline, settled } = readRecoveryMarker(path);
    if (settled) return [tag, { tree: baseline.tree, leftOut: [], wasReset: false }];
    // The crash may have come in the middle of a snapshot, which changes the index.
    const files = new WorkingFiles(context, path);
    await files.restoreIndex(baseline.tree);
    return [tag, await takeSnapshot(context, files, baseline)];
  } catch (cause) {
    // The work can be saved once there is room, so the user must not be told to delete it.
    if (explainShortage(cause) instanceof Shortage) throw cause;
    throw new UserError(
      `An earlier run left work in ${path}, and Ralph cannot save it: ${messageOf(cause)}`,
      "Take what you want from that folder, delete it, and run Ralph again.",
      { cause },
    );
  }
}
