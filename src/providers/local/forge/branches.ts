/** Moves and commits to the user's own branches, which may be checked out with edits that must survive. */
import { readFile } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { UserError } from "../../../errors.ts";
import { branchHead, isOn } from "../../../git/commits.ts";
import { entries, type Git, type GitResult } from "../../../git/git.ts";
import { readSignOff } from "../../../git/sign-off.ts";
import { updateRefs } from "../../../git/update-refs.ts";
import type { Pushed } from "../../../model/ports/source.ts";
import type { Commit } from "../../../model/task.ts";
import { withTrailers } from "../../../text/commit-message.ts";

const FAST_FORWARD = "merge --ff-only --no-autostash --no-overwrite-ignore --no-squash --no-verify-signatures --quiet";
const LOCK_PAUSES_MS = [50, 200, 500, 1500];

/** Undefined on a detached HEAD. */
export async function checkedOutBranch(git: Git): Promise<string | undefined> {
  const { exitCode, stdout } = await git.attempt(["symbolic-ref", "--quiet", "HEAD"]);
  return exitCode === 0 ? stdout.replace(/^refs\/heads\//, "") : undefined;
}

/**
 * Moves the branch to `to` if it is at `from`. Either is undefined for a branch that does not exist. A checked-out
 * branch moves only by git's own fast-forward, which updates the files and refuses to overwrite an edit.
 */
export async function moveBranch(git: Git, branch: string, to?: Commit, from?: Commit): Promise<Pushed> {
  const ref = `refs/heads/${branch}`;
  const [now, cwd] = (await git.run(["for-each-ref", "--format=%(objectname)%00%(worktreepath)", ref])).split("\0");
  if ((now || undefined) === to) return { kind: "done" };
  if ((now || undefined) !== from) return { kind: "moved" };
  if (cwd && !(to && from && (await isOn(git, to, from)))) {
    return { kind: "refused", why: `${branch} is checked out in ${cwd}.`, next: "Switch to another branch there." };
  }
  if (!cwd && (await isBeingRebased(git, ref))) {
    return { kind: "refused", why: `${branch} is being rebased.`, next: "Finish the rebase." };
  }
  const update = `${to ? `update ${ref} ${to}` : `delete ${ref}`} ${from ?? ""}`;
  const { exitCode, stderr } = await retryWhileLocked(() =>
    cwd && to ? git.attempt([...FAST_FORWARD.split(" "), to], { cwd }) : updateRefs(git, "ralph", [update]),
  );
  if (exitCode === 0) return { kind: "done" };
  if ((await branchHead(git, branch)) !== from) return { kind: "moved" };
  const why = `git would not move ${branch}: ${reasonIn(stderr)}`;
  return { kind: "refused", why, next: "Commit or move away what is in its way." };
}

/** Commits these files as they are on disk, and leaves all else in the index as it is. Returns those that differed. */
export async function commitAlone(git: Git, paths: readonly string[], message: string): Promise<string[]> {
  const changed = await uncommitted(git, paths);
  if (changed.length === 0) return [];
  const files = changed.map(({ path }) => path);
  const untracked = changed.filter(({ state }) => state === "??").map(({ path }) => path);
  const run = (args: string[], on: string[]): Promise<GitResult> =>
    retryWhileLocked(() => git.attempt(["--literal-pathspecs", ...args, "--", ...on]));

  const signed = withTrailers(message, await readSignOff(git));
  if (untracked.length > 0) await run(["add", "--intent-to-add"], untracked);
  const { exitCode, stderr } = await run(["commit", "--only", "--quiet", "--message", signed], files);
  // Another run may have made the same commit a moment ago.
  if (exitCode === 0 || (await uncommitted(git, paths)).length === 0) return files;
  if (untracked.length > 0) await run(["reset", "--quiet"], untracked);
  throw new UserError(
    `git would not commit ${files.join(", ")}: ${reasonIn(stderr)}`,
    "Fix that, or commit the file yourself, and run the command again.",
  );
}

/** The `paths` that differ from the last commit, each with its two-letter status. Ignored files are left out. */
export async function uncommitted(git: Git, paths: readonly string[]): Promise<{ path: string; state: string }[]> {
  if (paths.length === 0) return [];
  const status = "--no-optional-locks --literal-pathspecs status --porcelain -z --no-renames --untracked-files=all --";
  const listed = entries(await git.run([...status.split(" "), ...paths]));
  return listed.map((entry) => ({ path: entry.slice(3), state: entry.slice(0, 2) }));
}

/** A rebase detaches HEAD, and cannot finish if its branch has moved meanwhile. */
async function isBeingRebased(git: Git, ref: string): Promise<boolean> {
  const files = ["rebase-merge", "rebase-apply"].flatMap((folder) => ["--git-path", `${folder}/head-name`]);
  const paths = (await git.runCached([], ["rev-parse", "--path-format=absolute", ...files])).split("\n");
  const rebased = await Promise.all(paths.map((path) => readFile(path, "utf8").catch(() => "")));
  return rebased.some((name) => name.trim() === ref);
}

/** Editors and shell prompts take git's locks for a moment at a time, and git has no exit code for that. */
async function retryWhileLocked(attempt: () => Promise<GitResult>): Promise<GitResult> {
  for (const pause of LOCK_PAUSES_MS) {
    const result = await attempt();
    if (result.exitCode === 0 || !result.stderr.includes(".lock': File exists")) return result;
    await setTimeout(pause);
  }
  return attempt();
}

const reasonIn = (stderr: string): string =>
  stderr
    .replace(/^(error: |fatal: |hint:.*|Please (commit|move) .*|Aborting)/gm, "")
    .replace(/\s+/g, " ")
    .trim();
