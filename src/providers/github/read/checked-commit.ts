/** Reads the check runs and statuses on a commit. */
import type { Commit } from "../../../model/task.ts";
import type { Connection } from "../connect.ts";
import { isDenial } from "../graphql/denials.ts";
import type { TipFragment } from "../graphql/generated/types.ts";
import { Checks } from "../graphql/operations.ts";
import { allPages } from "../graphql/paging.ts";
import type { CheckedCommit } from "./types.ts";

/** Completes a commit from a reply. `denied` says that GitHub kept the commit's checks from this token. */
export async function checkedCommitOf(
  { client, repository }: Connection,
  node: NonNullable<TipFragment["target"]>,
  denied: boolean,
): Promise<CheckedCommit> {
  const commit = node.oid;
  if (denied || node.__typename !== "Commit") return { commit };
  const contexts = await allPages(node.statusCheckRollup?.contexts, async (after) => {
    const object = (await client.query(Checks, { ...repository.at, commit, after })).repository?.object;
    return object?.__typename === "Commit" ? object.statusCheckRollup?.contexts : undefined;
  });
  return { commit, contexts };
}

/** Undefined if GitHub does not have the commit. */
export async function readCheckedCommit(connection: Connection, commit: Commit): Promise<CheckedCommit | undefined> {
  const { client, repository } = connection;
  const { data, errors } = await client.queryAllowingErrors(Checks, { ...repository.at, commit }, isDenial);
  const object = data.repository?.object;
  if (object?.__typename !== "Commit") return undefined;
  return checkedCommitOf(connection, { ...object, oid: commit }, errors.length > 0);
}
