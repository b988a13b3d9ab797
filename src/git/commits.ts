import type { Draft } from "../model/ports.ts";
import type { Commit } from "../model/task.ts";
import { cut, type Git, type GitOptions, type GitResult } from "./git.ts";

/** For commits that are Ralph's bookkeeping, and for saving work where git does not know who the user is. */
const AS_RALPH = {
  GIT_AUTHOR_NAME: "Ralph",
  GIT_AUTHOR_EMAIL: "ralph@localhost",
  GIT_COMMITTER_NAME: "Ralph",
  GIT_COMMITTER_EMAIL: "ralph@localhost",
};

/** From the object itself, which no setting can reformat. */
export async function readCommit(git: Git, commit: Commit): Promise<Draft & { message: string }> {
  const [header, message] = cut(await git.run(["cat-file", "commit", commit]), "\n\n");
  const fields = header.split("\n").map((line) => cut(line, " "));
  const values = (field: string): string[] => fields.filter(([name]) => name === field).map(([, value]) => value);
  return { tree: values("tree").join(), parents: values("parent"), message };
}

export async function resolveCommit(git: Git, revision: string): Promise<Commit | undefined> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
  const { exitCode, stdout, stderr } = await git.attempt(args);
  if (exitCode > 1) throw new Error(`git could not read ${revision}: ${stderr}`);
  return stdout || undefined;
}

export const branchHead = (git: Git, branch: string): Promise<Commit | undefined> =>
  resolveCommit(git, `refs/heads/${branch}`);

/** False as well for a commit that git has since pruned, which a record may still name. */
export async function isOn(git: Git, head: Commit, commit: Commit): Promise<boolean> {
  return head === commit || (await git.attempt(["merge-base", "--is-ancestor", commit, head])).exitCode === 0;
}

export const signsCommits = async (git: Git): Promise<boolean> =>
  (await git.run(["config", "--type=bool", "--default=false", "commit.gpgsign"])) === "true";

export function commitTree(
  git: Git,
  { tree, parents }: Draft,
  message: string,
  { signed = false, ...options }: Pick<GitOptions, "env" | "silenceMs"> & { signed?: boolean } = {},
): Promise<GitResult> {
  return git.attempt(["commit-tree", signed ? "-S" : "--no-gpg-sign", ...parents.flatMap((id) => ["-p", id]), tree], {
    ...options,
    input: `${message.replaceAll("\0", "").trimEnd()}\n`,
    config: [["i18n.commitEncoding", "UTF-8"]],
  });
}

/** A commit that depends on no setting of the user's. */
export async function commitAsRalph(git: Git, draft: Draft, message: string): Promise<Commit> {
  const { exitCode, stdout, stderr } = await commitTree(git, draft, message, { env: AS_RALPH });
  if (exitCode !== 0) throw new Error(`git commit-tree failed: ${stderr}`);
  return stdout;
}
