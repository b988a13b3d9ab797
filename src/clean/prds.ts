import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { ARCHIVE, keptOutOfGit } from "../local/backlog/location.ts";
import { openTaskFiles } from "../local/backlog/open.ts";
import type { PlanOverview } from "../local/backlog/overview.ts";
import { checkedOutBranch, commitAlone, uncommitted } from "../local/forge/branches.ts";
import { inertText } from "../text/inert.ts";
import { isWorkBranch } from "./branches.ts";
import type { Finding, Surroundings } from "./chore.ts";

/** A parked task is still wanted, unless the user has called the whole PRD done. */
const isFinished = ({ format, status, tasks }: PlanOverview): boolean =>
  format === "prd" &&
  (status === "done" || (status === "active" && tasks.length > 0 && tasks.every((task) => task.status === "done")));

/** Other PRDs can still depend on one that is in the archive. */
export async function finishedPrds(around: Surroundings): Promise<Finding[]> {
  const { plans } = await (await openTaskFiles(around.project, { write: false, emit() {} })).overview();
  return Promise.all(plans.filter(isFinished).map((plan) => judge(around, plan)));
}

async function judge({ project: { root }, git }: Surroundings, { name, path }: PlanOverview): Promise<Finding> {
  const archived = join(dirname(path), ARCHIVE, basename(path));
  const [from, to] = [resolve(root, path), resolve(root, archived)];
  const branch = await checkedOutBranch(git);
  if (branch === undefined || branch.startsWith("feat/") || isWorkBranch(branch)) {
    return { what: path, why: `It is finished on ${branch ?? "a detached HEAD"}, which may not be merged yet.` };
  }
  if (existsSync(to)) return { what: path, why: `There is another ${archived}.` };
  const tracked = (await keptOutOfGit(git, [path])).length === 0;
  if (tracked && (await uncommitted(git, [path])).length > 0) return { what: path, why: "It has uncommitted changes." };
  return {
    what: `Move the finished ${path} to ${dirname(archived)}/${tracked ? `, in a commit on ${branch}` : ""}`,
    async act() {
      await mkdir(dirname(to), { recursive: true });
      await rename(from, to);
      try {
        if (tracked) await commitAlone(git, [path, archived], `Archive ${inertText(name)}`);
      } catch (error) {
        await rename(to, from);
        throw error;
      }
    },
  };
}
