/** Reads the state of the issues and pull requests that tasks depend on. */
import { ignoreStatus } from "../client/faults.ts";
import type { Connection } from "../connect.ts";
import type * as Types from "../graphql/generated/types.ts";
import { MergesFrom } from "../graphql/operations.ts";
import { itemsOf } from "../graphql/paging.ts";
import { type IssueLink, nameOf } from "../../shared/issue-links.ts";
import { branchOf, issueOfHead } from "../branch-names.ts";
import { queryInBatches } from "./batch.ts";
import { isDropped, type DependencyStatus } from "./types.ts";

const BATCH = 100;

type ReferencedMerge = NonNullable<DependencyStatus["merge"]>;
type ReferenceFields = Record<`item${number}`, Types.DependencyStateFragment | null> &
  Record<`merges${number}`, Types.MergesFragment>;

const mergeOf = ({ mergeCommit, baseRefName, mergedAt }: Types.MergeFragment): ReferencedMerge | undefined =>
  mergeCommit && mergedAt ? { commit: mergeCommit.oid, base: baseRefName, at: Date.parse(mergedAt) } : undefined;

interface Referenced {
  item?: Types.DependencyStateFragment | null;
  /** The merged pull requests from Ralph's branch for it. */
  merges: Types.MergeFragment[];
}

function statusOf({ item, merges }: Referenced = { merges: [] }): DependencyStatus {
  if (!item) return { state: "dropped" };
  if (!item.closed) return { state: "open" };
  if (item.__typename === "PullRequest")
    return item.mergedAt ? { state: "done", merge: mergeOf(item) } : { state: "dropped" };
  if (isDropped(item)) return { state: "dropped" };
  const own = merges.findLast(({ isCrossRepository }) => !isCrossRepository);
  return { state: "done", merge: own && mergeOf(own) };
}

async function readReferenced(
  connection: Connection,
  at: { owner: string; repo: string },
  numbers: readonly number[],
): Promise<Map<number, Referenced>> {
  const found = new Map<number, Referenced>();
  if (numbers.length === 0) return found;
  const replies = queryInBatches<ReferenceFields>(connection, at, numbers, {
    name: "Dependencies",
    size: BATCH,
    select: (batch) => ({
      variables: Object.fromEntries(
        batch.flatMap((number, i): [string, string | number][] => [
          [`number${i}`, number],
          [`branch${i}`, branchOf(number)],
        ]),
      ),
      fields: batch.flatMap((_, i) => [
        `item${i}: issueOrPullRequest(number: $number${i}) { ...DependencyState }`,
        `merges${i}: pullRequests(last: 10, headRefName: $branch${i}, states: [MERGED]) { ...Merges }`,
      ]),
    }),
  });
  for await (const { batch, fields } of replies) {
    for (const [i, number] of batch.entries()) {
      found.set(number, { item: fields[`item${i}`], merges: itemsOf(fields[`merges${i}`]) });
    }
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
      ? await readReferenced(connection, { owner, repo: name }, numbers).catch(ignoreStatus(403, 404))
      : await readReferenced(connection, connection.repository.at, numbers);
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
  const found = await readReferenced(connection, connection.repository.at, pulls);
  return [...found.values()].flatMap(({ item }) => (item?.__typename === "PullRequest" && issueOfHead(item)) || []);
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
