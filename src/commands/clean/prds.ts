import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../../errors.ts";
import type { CatalogPlan } from "../../providers/local/backlog/catalog.ts";
import {
  agentsIndex,
  readmeIndex,
  indexedPrds,
  type IndexFile,
  saveIndexes,
} from "../../providers/local/backlog/prd-index.ts";
import { ARCHIVE, isLink, keptOutOfGit, locate } from "../../providers/local/backlog/location.ts";
import { readCatalog } from "../../providers/local/backlog/task-file-reader.ts";
import { checkedOutBranch, commitAlone, uncommitted } from "../../providers/local/forge/branches.ts";
import { frontMatter } from "../../providers/local/formats/prd.ts";
import { isFeatureBranch } from "../../model/feature-branch.ts";
import { inertText } from "../../text/inert.ts";
import { isWorkBranch } from "./branches.ts";
import { type CleanItem, isAction, type CleanContext } from "./action.ts";

/** A parked task is still wanted, unless the user has called the whole PRD done. */
const isFinished = ({ file, plan: { status, items } }: CatalogPlan): boolean =>
  file.format === "prd" &&
  (status === "done" || (status === "active" && items.length > 0 && items.every((item) => item.status === "done")));

/** Finished PRDs are archived and not deleted, since other PRDs may still depend on them. */
export async function finishedPrds(context: CleanContext): Promise<CleanItem[]> {
  const { root } = context.project;
  const { folder } = await locate(root);
  const { plans } = await readCatalog(root, { folder });
  const items = await Promise.all(plans.filter(isFinished).map((listed) => archiveOrKeep(context, listed)));
  return items.some(isAction) ? [...items, ...(await updateIndexes(context, folder))] : items;
}

/** Updates the indexes of PRDs, whose links would otherwise lead to files that have moved. */
async function updateIndexes({ git, project: { root } }: CleanContext, folder: string): Promise<CleanItem[]> {
  async function existingIndexes(): Promise<IndexFile[]> {
    const prds = await indexedPrds(git, root, folder);
    return [await readmeIndex(root, folder, prds), await agentsIndex(root, folder, prds)].filter(({ isNew }) => !isNew);
  }
  try {
    const paths = (await existingIndexes()).map(({ path }) => path);
    const act = async (): Promise<void> => {
      await saveIndexes({ git, root }, await existingIndexes(), { message: "Link to the archived PRDs" });
    };
    return paths.length > 0 ? [{ what: `Update the links to PRDs in ${paths.join(" and ")}`, act }] : [];
  } catch (error) {
    if (error instanceof UserError) return [{ what: "The links to PRDs", why: error.message }];
    throw error;
  }
}

async function archiveOrKeep(
  { project: { root }, git }: CleanContext,
  { name, path, plan, file }: CatalogPlan,
): Promise<CleanItem> {
  if (plan.status !== "done" && frontMatter(file.text)?.list("acceptance_tests").length) {
    return { what: path, why: `Its acceptance tests wait for \`ralph finalize ${name}\`.` };
  }
  const archived = join(dirname(path), ARCHIVE, basename(path));
  const [from, to] = [resolve(root, path), resolve(root, archived)];
  const branch = await checkedOutBranch(git);
  if (branch === undefined || isFeatureBranch(branch) || isWorkBranch(branch)) {
    return { what: path, why: `It is finished on ${branch ?? "a detached HEAD"}, which may not be merged yet.` };
  }
  if (await isLink(root, dirname(archived))) return { what: path, why: `${dirname(archived)} is a link.` };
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
