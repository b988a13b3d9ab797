/** The refs that hold a task's saved work. The branch is for people, who may use it as they like. */
import type { Commit } from "../model/task.ts";
import { shortCommit } from "../text/units.ts";
import type { Git } from "./git.ts";
import { PATIENT } from "./local-refs.ts";

const refsOf = (key: string): Record<"branch" | "work" | "shown", string> => ({
  branch: `refs/heads/ralph/${key}`,
  /** Keeps the work from git's housekeeping, whatever becomes of the branch. */
  work: `refs/ralph/work/${key}`,
  /** Where Ralph last put the branch. */
  shown: `refs/ralph/shown/${key}`,
});

const UPDATE = ["update-ref", "-m", "ralph: saved work", "--stdin"];
const orders = (...lines: string[]): { input: string; config: typeof PATIENT } => ({
  input: lines.map((line) => `${line}\n`).join(""),
  config: PATIENT,
});

/** Where the branch is, and whether Ralph may move it: nobody has it checked out or has moved it. */
async function inspect(git: Git, key: string): Promise<{ head: Commit | undefined; ours: boolean }> {
  const { branch, shown } = refsOf(key);
  const format = "--format=%(refname) %(objectname) %(if)%(worktreepath)%(then)in-use%(end)";
  const rows = (await git.run(["for-each-ref", format, branch, shown])).split("\n").map((line) => line.split(" "));
  const [, head, inUse] = rows.find(([ref]) => ref === branch) ?? [];
  const [, left] = rows.find(([ref]) => ref === shown) ?? [];
  return { head, ours: !head || (head === left && !inUse) };
}

export async function keepWork(git: Git, key: string, commit: Commit): Promise<void> {
  const { branch, work, shown } = refsOf(key);
  const { head = "", ours } = await inspect(git, key);
  const keep = `update ${work} ${commit}`;
  const show = orders(keep, `update ${shown} ${commit}`, `update ${branch} ${commit} ${head}`);
  // The branch can still be refused, as when the user has one that is called `ralph`.
  if (!ours || (await git.attempt(UPDATE, show)).exitCode !== 0) await git.run(UPDATE, orders(keep));
}

export async function forgetWork(git: Git, key: string): Promise<void> {
  const { branch, work, shown } = refsOf(key);
  const { head, ours } = await inspect(git, key);
  await git.run(
    UPDATE,
    orders(`delete ${work}`, `delete ${shown}`, ...(head && ours ? [`delete ${branch} ${head}`] : [])),
  );
}

export async function shelveWork(git: Git, key: string, commit: Commit): Promise<string> {
  const name = `ralph-shelved/${key}-${shortCommit(commit)}`;
  const created = await git.attempt(UPDATE, orders(`create refs/heads/${name} ${commit}`));
  // It was shelved before, and a person may have built on it since.
  if (created.exitCode !== 0) await git.run(["merge-base", "--is-ancestor", commit, `refs/heads/${name}`]);
  return name;
}
