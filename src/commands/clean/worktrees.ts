import { realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing, namesIn } from "../../files.ts";
import { stopProcessesIn } from "../../process/kill-tree.ts";
import { belongsToDeadRun } from "../../workspace/run-lock.ts";
import { removeSavedWorktrees, worktreesIn } from "../../workspace/recover.ts";
import { hasUnsavedWork } from "../../workspace/recovery-marker.ts";
import type { CleanItem, CleanContext } from "./action.ts";

/** The worktrees of runs that died. */
export async function leftoverWorktrees({ project }: CleanContext): Promise<CleanItem[]> {
  const parent = await realpath(join(project.stateDir, "worktrees")).catch(ifMissing);
  if (!parent) return [];
  const orphans = (await namesIn(parent)).filter((name) => !name.includes(".owner") && belongsToDeadRun(parent, name));
  return orphans.map((name) => {
    const folder = join(parent, name);
    const worktrees = worktreesIn(folder);
    if (worktrees.some(hasUnsavedWork))
      return { what: folder, why: "It holds work that the next `ralph run` will save." };
    return {
      what: `Remove the worktrees in ${folder}`,
      async act() {
        await Promise.all(worktrees.map(stopProcessesIn));
        await removeSavedWorktrees(folder);
        await rm(`${folder}.owner`, { force: true });
      },
    };
  });
}
