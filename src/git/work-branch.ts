/** The refs that hold a task's saved work. People may move or check out the branch, and Ralph then leaves it alone. */
import type { Commit } from "../model/task.ts";
import { shortCommit } from "../text/units.ts";
import type { Git } from "./git.ts";
import { updateRefs } from "./update-refs.ts";

const refsOf = (key: string): Record<"branch" | "work" | "shown", string> => ({
  branch: `refs/heads/ralph/${key}`,
  /** Protects the work from `git gc`, even if the branch is moved or deleted. */
  work: `refs/ralph/work/${key}`,
  /** Where Ralph last put the branch. */
  shown: `refs/ralph/shown/${key}`,
});

const REASON = "ralph: saved work";

async function mustUpdate(git: Git, commands: string[]): Promise<void> {
  const { exitCode, stderr } = await updateRefs(git, REASON, commands);
  if (exitCode !== 0) throw new Error(`git update-ref failed: ${stderr}`);
}

/** Where the branch is, and whether Ralph may move it: nobody has it checked out or has moved it. */
async function readBranch(git: Git, key: string): Promise<{ head: Commit | undefined; ours: boolean }> {
  const { branch, shown } = refsOf(key);
  const format = "--format=%(refname) %(objectname) %(if)%(worktreepath)%(then)in-use%(end)";
  const rows = (await git.run(["for-each-ref", format, branch, shown])).split("\n").map((line) => line.split(" "));
  const [, head, inUse] = rows.find(([ref]) => ref === branch) ?? [];
  const [, lastShown] = rows.find(([ref]) => ref === shown) ?? [];
  return { head, ours: !head || (head === lastShown && !inUse) };
}

export async function keepWork(git: Git, key: string, commit: Commit): Promise<void> {
  const { branch, work, shown } = refsOf(key);
  const { head = "", ours } = await readBranch(git, key);
  const keep = `update ${work} ${commit}`;
  const show = [keep, `update ${shown} ${commit}`, `update ${branch} ${commit} ${head}`];
  // Git can refuse the branch, for example if the user has a branch called `ralph`.
  if (!ours || (await updateRefs(git, REASON, show)).exitCode !== 0) await mustUpdate(git, [keep]);
}

export async function forgetWork(git: Git, key: string): Promise<void> {
  const { branch, work, shown } = refsOf(key);
  const { head, ours } = await readBranch(git, key);
  await mustUpdate(git, [`delete ${work}`, `delete ${shown}`, ...(head && ours ? [`delete ${branch} ${head}`] : [])]);
}

export async function shelveWork(git: Git, key: string, commit: Commit): Promise<string> {
  const name = `ralph-shelved/${key}-${shortCommit(commit)}`;
  const created = await updateRefs(git, REASON, [`create refs/heads/${name} ${commit}`]);
  // The branch exists if this commit was shelved before. That is fine as long as the branch still holds the commit.
  if (created.exitCode !== 0) await git.run(["merge-base", "--is-ancestor", commit, `refs/heads/${name}`]);
  return name;
}
