/** The branch that work starts from: the `base` setting, or else the repository's default branch. */
import type { Project } from "../../config/project.ts";
import { UserError } from "../../errors.ts";
import type { Commit } from "../../model/task.ts";
import type { ClientOptions } from "./client/retry.ts";
import { connect, type Connection, type GitHubRepository } from "./connect.ts";

type BranchHead = { name: string; head: Commit };

export function missingBranch({ name, defaultBranch }: GitHubRepository, branch: string | undefined): UserError {
  return defaultBranch === undefined
    ? new UserError(`${name} has no commit yet.`, "Push a first commit, then run Ralph again.")
    : new UserError(`${name} has no branch ${branch}.`, "Push that branch, or correct `base` in ralph.toml.");
}

export function baseIn({ project }: Connection, repository: GitHubRepository): string {
  const base = project.config.base ?? repository.defaultBranch;
  if (base === undefined) throw missingBranch(repository, base);
  return base;
}

async function fetchBase(connection: Connection, repository: GitHubRepository): Promise<BranchHead> {
  const name = baseIn(connection, repository);
  const head = await repository.refs.read(`refs/heads/${name}`);
  if (!head) throw missingBranch(repository, name);
  return { name, head };
}

/** The branch that a feature starts from. It is read upstream, since a fork's copy of it may be stale. */
export const readUpstreamBase = async (connection: Connection): Promise<BranchHead> =>
  fetchBase(connection, await connection.upstream());

/** The branch that issues merge into, for a command that reads no issues. */
export async function readTarget(project: Project, options: ClientOptions): Promise<BranchHead> {
  const connection = await connect(project, options);
  return fetchBase(connection, connection.repository);
}
