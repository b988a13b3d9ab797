/** Reads the state of the issues and pull requests that tasks depend on. */
import { ignoreStatus } from "../client/faults.ts";
import type { Connection } from "../connect.ts";
import type * as Types from "../graphql/generated/types.ts";
import { MergesFrom } from "../graphql/operations.ts";
import { itemsOf } from "../graphql/paging.ts";
import { type IssueLink, nameOf } from "../../shared/issue-links.ts";
import { branchOf, issueOfHead } from "../branch-names.ts";
import { queryInBatches } from "./batch.ts";
import { isDropped } from "./types.ts";

const BATCH = 100;

export type PullMerge = { commit: string; base: string; at: number };

export interface DependencyStatus {
  state: "open" | "done" | "dropped";
  /** The merge of Ralph's change for the dependency, or of the dependency itself if it is a pull request. */
  merge?: PullMerge;
}

type DependencyFields = Record<`item${number}`, Types.DependencyStateFragment | null> &
  Record<`merges${number}`, Types.MergesFragment>;

const mergeOf = ({ mergeCommit, baseRefName, mergedAt }: Types.MergeFragment): PullMerge | undefined =>
  mergeCommit && mergedAt ? { commit: mergeCommit.oid, base: baseRefName, at: Date.parse(mergedAt) } : undefined;

interface DependencyNode {
  item?: Types.DependencyStateFragment | null;
  /** The merged pull requests from Ralph's branch for it. */
  merges: Types.MergeFragment[];
}

function statusOf({ item, merges }: DependencyNode = { merges: [] }): DependencyStatus {
  if (!item) return { state: "dropped" };
  if (!item.closed) return { state: "open" };
  if (item.__typename === "PullRequest")
    return item.mergedAt ? { state: "done", merge: mergeOf(item) } : { state: "dropped" };
  if (isDropped(item)) return { state: "dropped" };
  const own = merges.findLast(({ isCrossRepository }) => !isCrossRepository);
  return { state: "done", merge: own && mergeOf(own) };
}

async function readNodes(
  connection: Connection,
  at: { owner: string; repo: string },
  numbers: readonly number[],
): Promise<Map<number, DependencyNode>> {
  const found = new Map<number, DependencyNode>();
  if (numbers.length === 0) return found;
  const replies = queryInBatches<DependencyFields>(connection, at, numbers, {
    name: "Dependencies",
    size: BATCH,
    select: (batch) => ({
      variables: {},
      fields: batch.flatMap((number) => [
        `item${number}: issueOrPullRequest(number: ${number}) { ...DependencyState }`,
        `merges${number}: pullRequests(last: 10, headRefName: "${branchOf(number)}", states: [MERGED]) { ...Merges }`,
      ]),
    }),
  });
  for await (const { batch, fields } of replies) {
    for (const each of batch)
      found.set(each, { item: fields[`item${each}`], merges: itemsOf(fields[`merges${each}`]) });
  }
  return found;
}

/** The status of each dependency, by its name. One that cannot be found counts as dropped. */
export async function readDependencyStatuses(
  connection: Connection,
  links: readonly IssueLink[],
): Promise<Map<string, DependencyStatus>> {
  const statuses = new Map<string, DependencyStatus>();
  for (const repo of new Set(links.map((link) => link.repo))) {
    const numbers = [...new Set(links.flatMap((link) => (link.repo === repo ? link.number : [])))];
    const [owner = "", name = ""] = repo?.split("/") ?? [];
    const found = repo
      ? await readNodes(connection, { owner, repo: name }, numbers).catch(ignoreStatus(403, 404))
      : await readNodes(connection, connection.repository.at, numbers);
    for (const number of numbers) {
      const status = statusOf(found?.get(number));
      // Another repository's commits are never in this one's branches.
      statuses.set(nameOf({ repo, number }), repo ? { state: status.state } : status);
    }
  }
  return statuses;
}

/** The issues that Ralph's pull requests among these are for. */
export async function issuesOfPulls(connection: Connection, pulls: readonly number[]): Promise<number[]> {
  const found = await readNodes(connection, connection.repository.at, pulls);
  return [...found.values()].flatMap(({ item }) => (item?.__typename === "PullRequest" && issueOfHead(item)) || []);
}

/** The merged pull requests from a branch, here or upstream. */
export async function mergesFrom(connection: Connection, branch: string): Promise<PullMerge[]> {
  const merges: PullMerge[] = [];
  for (const repository of new Set([connection.repository, await connection.upstream()])) {
    const found = (await connection.client.query(MergesFrom, { ...repository.at, branch })).repository;
    const ours = itemsOf(found?.pullRequests).filter(
      (pull) => pull.isCrossRepository === (repository !== connection.repository),
    );
    merges.push(...ours.flatMap((pull) => mergeOf(pull) ?? []));
  }
  return merges;
}
