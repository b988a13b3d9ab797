import { resolveCommit } from "../../git/commits.ts";
import { parseRefs } from "../../git/local-refs.ts";
import { checkedOutBranch, moveBranch } from "../../providers/local/forge/branches.ts";
import { TaskRecords } from "../../providers/local/forge/records.ts";
import type { Repository } from "../../model/ports/repository.ts";
import type { Commit } from "../../model/task.ts";
import { shortCommit } from "../../text/units.ts";
import type { CleanItem, CleanContext } from "./action.ts";

const PREFIXES = ["ralph/", "ralph-shelved/"];

export const isWorkBranch = (name: string): boolean => PREFIXES.some((prefix) => name.startsWith(prefix));

/** Lists Ralph's local branches. Those on GitHub are left alone: a run uses them to find merged tasks to close. */
export async function mergedBranches(context: CleanContext): Promise<CleanItem[]> {
  const { git, repository, project } = context;
  const records = new TaskRecords(project.gitDir);
  const targets = await targetsOf(context);
  const listBranches = async (format: string): Promise<Map<string, string>> =>
    parseRefs(
      await git.run([
        "for-each-ref",
        `--format=${format}%09%(refname:lstrip=2)`,
        ...PREFIXES.map((prefix) => `refs/heads/${prefix}`),
      ]),
    );
  const checkouts = await listBranches("%(if)%(worktreepath)%(then)in-use%(end)");

  async function deleteOrKeep(name: string, head: Commit): Promise<CleanItem> {
    if (checkouts.get(name)) return { what: name, why: "It is checked out." };
    const merged = await Promise.all(targets.map((target) => isMerged(repository, head, target.head)));
    const target = targets[merged.indexOf(true)];
    if (!target) return { what: name, why: "It holds work that is not merged." };
    // A run would take the missing branch of an open change to mean that a person has thrown the change away.
    if ((await records.load(name.replace(/^ralph\//, ""))).change?.state === "open") {
      return { what: name, why: "The next `ralph run` closes its task and deletes it." };
    }
    return {
      what: `Delete the branch ${name} (${shortCommit(head)}), merged into ${target.name}`,
      async act() {
        const result = await moveBranch(git, name, undefined, head);
        if (result.kind !== "done") throw new Error(result.kind === "moved" ? "It has just moved." : result.why);
      },
    };
  }

  const items: CleanItem[] = [];
  for (const [name, head] of await listBranches("%(objectname)")) items.push(await deleteOrKeep(name, head));
  return items;
}

/** The branches that work may be merged into: the checked-out one, the local base and the fetched base. */
async function targetsOf({ git, project }: CleanContext): Promise<{ name: string; head: Commit }[]> {
  const { base } = project.config;
  const local = [await checkedOutBranch(git), base].filter((name) => name !== undefined && !isWorkBranch(name));
  const targets = [];
  for (const ref of [...local.map((name) => `heads/${name}`), `remotes/origin/${base ?? "HEAD"}`]) {
    const head = await resolveCommit(git, `refs/${ref}`);
    if (head) targets.push({ name: ref.replace(/^\w+\//, ""), head });
  }
  return targets;
}

/** A squash leaves no trace in the history, but merging the branch once more would change nothing. */
async function isMerged(repository: Repository, head: Commit, target: Commit): Promise<boolean> {
  if (await repository.contains(target, head)) return true;
  // A branch whose commits undo each other also changes nothing, but it was never merged.
  if ((await repository.changedPaths(target, head)).length === 0) return false;
  const { tree, conflicts } = await repository.merge(target, head);
  return conflicts.length === 0 && tree === (await repository.read(target)).tree;
}
