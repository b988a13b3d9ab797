import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UserError } from "../errors.ts";
import type { Tree } from "../model/task.ts";
import { stopProcessesIn } from "../process/kill-tree.ts";
import { remove, withAccess } from "./disk.ts";
import { isOrphan, randomSuffix, type Owner } from "./run-lock.ts";
import type { Site } from "./context.ts";
import { takeSnapshot } from "./snapshot.ts";
import { isTagged, readTag, writeTag } from "./recovery-marker.ts";
import { filesOf } from "./worktree.ts";

export const worktreesIn = (folder: string): string[] =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => /^\d+$/.test(name))
    .map((name) => join(folder, name));

/** Removes a run's worktrees, apart from those that hold unsaved work. */
export async function clear(folder: string): Promise<void> {
  const worktrees = worktreesIn(folder);
  const doomed = worktrees.some(isTagged) ? worktrees.filter((path) => !isTagged(path)) : [folder];
  await Promise.all(doomed.map((path) => withAccess(path, () => remove(path))));
}

export async function recover(
  site: Site,
  owner: Owner,
  save: (tag: string, tree: Tree) => Promise<void>,
): Promise<void> {
  const { parent } = owner;
  // An owner's file is written under a longer name first, and nobody's until it has its own.
  const orphans = readdirSync(parent).filter((entry) => !entry.includes(".owner.") && isOrphan(parent, entry));
  for (const entry of orphans.filter((name) => !name.endsWith(".owner"))) {
    await Promise.all(worktreesIn(join(parent, entry)).map(stopProcessesIn));
    // Of several runs that start at once, only one can rename it.
    const folder = join(parent, `${owner.name}.${randomSuffix()}`);
    try {
      renameSync(join(parent, entry), folder);
    } catch (error) {
      if (existsSync(join(parent, entry))) throw error;
      continue;
    }
    for (const path of worktreesIn(folder).filter(isTagged)) {
      await save(...(await workIn(site, path)));
      await writeTag(path, undefined);
    }
    await clear(folder);
  }
  for (const entry of orphans.filter((name) => name.endsWith(".owner"))) rmSync(join(parent, entry), { force: true });
}

async function workIn(site: Site, path: string): Promise<[tag: string, tree: Tree]> {
  try {
    const { tag, baseline, settled } = readTag(path);
    if (settled) return [tag, baseline.tree];
    // The crash may have come in the middle of a snapshot, so the index is made anew.
    const files = filesOf(site, path);
    await files.startOver(baseline.tree);
    return [tag, await takeSnapshot(site, files, baseline)];
  } catch (cause) {
    throw new UserError(
      `An earlier run left work in ${path}, and Ralph cannot save it: ${messageOf(cause)}`,
      "Take what you want from that folder, delete it, and run Ralph again.",
      { cause },
    );
  }
}
