/** Reads the state of the issues and pull requests that tasks depend on. */
import { ignoreStatus } from "../client/faults.ts";
import type { Connection } from "../connect.ts";
import type * as Types from "../graphql/generated/types.ts";
import { MergesFrom } from "../graphql/operations.ts";
import { inBatches, itemsOf } from "../graphql/paging.ts";
import { type IssueLink, nameOf } from "../../shared/issue-links.ts";
import { branchOf, issueOfHead } from "../branch-names.ts";
import { queryRepository } from "./batch.ts";
import { isDropped, type DependencyStatus } from "./types.ts";

const BATCH = 100;

type ReferencedMerge = NonNullable<DependencyStatus["merge"]>;
type ReferenceFields = Record<`item${number}`, Types.DependencyStateFragment | null> &
  Record<`merges${number}`, Types.MergesFragment>;

const mergeOf = ({ mergeCommit, baseRefName, mergedAt }: Types.MergeFragment): ReferencedMerge | undefined =>
  mergeCommit && mergedAt ? { commit: mergeCommit.oid, base: baseRefName, at: Date.parse(mergedAt) } : undefined;

function statusOf(
  item: Types.DependencyStateFragment | null | undefined,
  merges: Types.MergeFragment[],
): DependencyStatus {
  if (!item) return { state: "dropped" };
  if (!item.closed) return { state: "open" };
  if (item.__typename === "PullRequest")
    return item.mergedAt ? { state: "done", merge: mergeOf(item) } : { state: "dropped" };
  if (isDropped(item)) return { state: "dropped" };
  const own = merges.findLast(({ isCrossRepository }) => !isCrossRepository);
  return { state: "done", merge: own && mergeOf(own) };
}

async function readBatch(
  connection: Connection,
  repo: string | undefined,
  numbers: number[],
): Promise<ReferenceFields | undefined> {
  const [owner = "", name = ""] = repo?.split("/") ?? [];
  const variables = numbers.flatMap((number, i): [string, string | number][] => [
    [`number${i}`, number],
    [`branch${i}`, branchOf(number)],
  ]);
  const asking = queryRepository<ReferenceFields>(connection, repo ? { owner, repo: name } : connection.repository.at, {
    name: "Dependencies",
    variables: Object.fromEntries(variables),
    fields: numbers.flatMap((_, i) => [
      `item${i}: issueOrPullRequest(number: $number${i}) { ...DependencyState }`,
      `merges${i}: pullRequests(last: 10, headRefName: $branch${i}, states: [MERGED]) { ...Merges }`,
    ]),
  });
  return (await (repo ? asking.catch(ignoreStatus(403, 404)) : asking))?.fields;
}

/** The status of each dependency, by its name. One that cannot be found counts as dropped. */
export async function readDependencyStatuses(
  connection: Connection,
  links: readonly IssueLink[],
): Promise<Map<string, DependencyStatus>> {
  const statuses = new Map<string, DependencyStatus>();
  for (const repo of new Set(links.map((link) => link.repo))) {
    const numbers = new Set(links.flatMap((link) => (link.repo === repo ? link.number : [])));
    for (const batch of inBatches([...numbers], BATCH)) {
      const fields = await readBatch(connection, repo, batch);
      for (const [i, number] of batch.entries()) {
        const status = statusOf(fields?.[`item${i}`], itemsOf(fields?.[`merges${i}`]));
        // Another repository's commits are never in this one's branches.
        statuses.set(nameOf({ repo, number }), repo ? { state: status.state } : status);
      }
    }
  }
  return statuses;
}

/** The issues that Ralph's pull requests among these are for. */
export async function issuesOfPulls(connection: Connection, pulls: readonly number[]): Promise<number[]> {
  const issues: number[] = [];
  for (const batch of inBatches(pulls, BATCH)) {
    const fields = await readBatch(connection, undefined, batch);
    for (const i of batch.keys()) {
      const item = fields?.[`item${i}`];
      const issue = item?.__typename === "PullRequest" ? issueOfHead(item) : undefined;
      if (issue) issues.push(issue);
    }
  }
  return issues;
}

/** The merged pull requests from a branch, here or upstream. */
export async function mergesFrom(connection: Connection, branch: string): Promise<ReferencedMerge[]> {
  const merges: ReferencedMerge[] = [];
  for (const repository of new Set([connection.repository, await connection.upstream()])) {
    const found = (await connection.client.query(MergesFrom, { ...repository.at, branch })).repository;
    const ours = itemsOf(found?.pullRequests).filter(
      (pull) => pull.isCrossRepository === (repository !== connection.repository),
    );
    merges.push(...ours.flatMap((pull) => mergeOf(pull) ?? []));
  }
  return merges;
}
