import type { Draft } from "../model/ports/repository.ts";
import type { Commit } from "../model/task.ts";
import { cut, type Git, type GitOptions, type GitResult } from "./git.ts";

/** The identity on claims, and on saved work where git does not know who the user is. */
const AS_RALPH = {
  GIT_AUTHOR_NAME: "Ralph",
  GIT_AUTHOR_EMAIL: "ralph@localhost",
  GIT_COMMITTER_NAME: "Ralph",
  GIT_COMMITTER_EMAIL: "ralph@localhost",
};

/** Reads the raw object, since the user's settings can change what `git log` prints. */
export async function readCommit(git: Git, commit: Commit): Promise<Draft & { message: string }> {
  const [header, message] = cut(await git.runCached([commit], ["cat-file", "commit", commit]), "\n\n");
  const fields = header.split("\n").map((line) => cut(line, " "));
  const values = (field: string): string[] => fields.filter(([name]) => name === field).map(([, value]) => value);
  return { tree: values("tree").join(), parents: values("parent"), message };
}

export async function resolveCommit(git: Git, revision: string): Promise<Commit | undefined> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
  return (await git.query(args)) || undefined;
}

export const branchHead = (git: Git, branch: string): Promise<Commit | undefined> =>
  resolveCommit(git, `refs/heads/${branch}`);

/** Whether `commit` is in the history of `head`. A stored record may name a commit that git has pruned, which gives false. */
export async function isOn(git: Git, head: Commit, commit: Commit): Promise<boolean> {
  return (
    head === commit ||
    (await git.attemptCached([commit, head], ["merge-base", "--is-ancestor", commit, head])).exitCode === 0
  );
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

/** Makes a commit that works whatever the user's identity and signing settings are. */
export async function commitAsRalph(git: Git, draft: Draft, message: string): Promise<Commit> {
  const { exitCode, stdout, stderr } = await commitTree(git, draft, message, { env: AS_RALPH });
  if (exitCode !== 0) throw new Error(`git commit-tree failed: ${stderr}`);
  return stdout;
}
