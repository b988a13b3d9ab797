/** Reads issues: a summary of all of them, or a few in full. */
import { UserError } from "../../../errors.ts";
import type { GraphqlError } from "../client/client.ts";
import type { Connection } from "../connect.ts";
import { checksDenied, isDenial } from "../graphql/denials.ts";
import type * as Types from "../graphql/generated/types.ts";
import { Issues, Overview } from "../graphql/operations.ts";
import { allPages, itemsOf, listsOf } from "../graphql/paging.ts";
import { branchOf, issueOfHead, numberOfKey } from "../branch-names.ts";
import { queryInBatches } from "./batch.ts";
import { type IssueDetails, type Issue, loginOf, type Referrer, type TargetBranch } from "./types.ts";
import { historyOf, issueOf, pullOf, referrerOf } from "./from-graphql.ts";
import { checkedCommitOf } from "./checked-commit.ts";
import { protectionOf } from "./protection.ts";

/** The number of issues read in full per query. GitHub ends a query after ten seconds, and mergeability is slow. */
const BATCH_SIZE = 10;
const NEWEST_FIRST = "orderBy: { field: CREATED_AT, direction: DESC }";

async function targetOf(
  connection: Connection,
  { target }: Types.TargetFragment,
  errors: GraphqlError[],
): Promise<TargetBranch> {
  return {
    tip: target?.target ? await checkedCommitOf(connection, target.target, checksDenied(errors, "target")) : undefined,
    protection: target ? protectionOf(target, errors) : undefined,
  };
}

export type IssueFilter = Pick<Types.IssuesQueryVariables, "states" | "labels">;

/** Summaries of the issues that match. `first` is the first page, if it has been read already. */
export async function readIssues(
  connection: Connection,
  filter: IssueFilter,
  first?: Types.IssuePageFragment,
): Promise<Issue[]> {
  const { client, repository, unsupportedFragments } = connection;
  const next = async (after: string | null): Promise<Types.IssuePageFragment | undefined> =>
    (await client.queryAllowingErrors(Issues(unsupportedFragments), { ...repository.at, ...filter, after }, isDenial))
      .data.repository?.issues;
  const nodes = await allPages(first ?? (await next(null)), next);
  return Promise.all(nodes.map((node) => issueOf(connection, node)));
}

export interface BacklogOverview {
  target: TargetBranch;
  open: Issue[];
  /** The latest closed issues, whatever their labels. */
  finished: Referrer[];
  /** The issues that Ralph has a branch for. */
  branched: Set<number>;
  /** The issues whose pull request was recently merged or closed, perhaps with its branch deleted. */
  ended: Set<number>;
}

export async function readOverview(
  connection: Connection,
  branch: string,
  label: string | undefined,
): Promise<BacklogOverview> {
  const { client, repository, unsupportedFragments } = connection;
  const labels = label === undefined ? null : [label];
  const variables = { ...repository.at, target: `refs/heads/${branch}`, labels };
  const { data, errors } = await client.queryAllowingErrors(Overview(unsupportedFragments), variables, isDenial);
  const found = data.repository;
  if (!found) throw new UserError(`${repository.name} has vanished.`, "Check that the token can still see it.");
  const readAll = listsOf(client, "Repository", repository.id);
  const branches = await readAll(found.refs, "refs", "BranchPage", 'refPrefix: "refs/heads/ralph/"');
  return {
    target: await targetOf(connection, found, errors),
    open: await readIssues(connection, { states: ["OPEN"], labels }, found.issues),
    finished: itemsOf(found.finished).map(referrerOf),
    branched: new Set(branches.flatMap(({ name }) => numberOfKey(name) ?? [])),
    ended: new Set(itemsOf(found.ended).flatMap((pull) => issueOfHead(pull) ?? [])),
  };
}

type DetailFields = Types.TargetFragment &
  Record<`issue${number}`, (Types.SummaryFragment & Types.HistoryFragment) | null> &
  Record<`stacked${number}`, { totalCount: number }> &
  Record<`tip${number}`, Types.TipFragment | null> &
  Record<`pulls${number}`, Types.PullPageFragment>;

/** Reads issues in full, leaving out numbers that are no issue. The target is read last, so it is at least as fresh. */
export async function readIssueDetails(
  connection: Connection,
  branch: string,
  numbers: readonly number[],
): Promise<{ target: TargetBranch; details: IssueDetails[] }> {
  const details: IssueDetails[] = [];
  let target: TargetBranch = {};
  const replies = queryInBatches<DetailFields>(connection, connection.repository.at, numbers, {
    name: "IssueDetails",
    size: BATCH_SIZE,
    select: (batch) => ({
      variables: {
        target: `refs/heads/${branch}`,
        ...Object.fromEntries(
          batch.flatMap((number, i): [string, string | number][] => [
            [`number${i}`, number],
            [`branch${i}`, branchOf(number)],
            [`ref${i}`, `refs/heads/${branchOf(number)}`],
          ]),
        ),
      },
      fields: [
        ...batch.flatMap((_, i) => [
          `issue${i}: issue(number: $number${i}) { ...Summary ...History }`,
          `pulls${i}: pullRequests(first: 3, headRefName: $branch${i}, ${NEWEST_FIRST}) { ...PullPage }`,
          `stacked${i}: pullRequests(baseRefName: $branch${i}, states: [OPEN], first: 1) { totalCount }`,
          `tip${i}: ref(qualifiedName: $ref${i}) { ...Tip }`,
        ]),
        "...Target",
      ],
    }),
  });
  for await (const { batch, fields, errors } of replies) {
    target = await targetOf(connection, fields, errors);
    for (const [i, number] of batch.entries()) {
      const [node, head] = [fields[`issue${i}`], fields[`tip${i}`]?.target];
      if (!node) continue;
      details.push({
        issue: await issueOf(connection, node),
        history: await historyOf(connection, node),
        tip: head ? await checkedCommitOf(connection, head, checksDenied(errors, `tip${i}`)) : undefined,
        isBaseOfPulls: Boolean(fields[`stacked${i}`]?.totalCount),
        ...(await ownPulls(connection, number, branch, fields[`pulls${i}`])),
      });
    }
  }
  return { target, details };
}

/** Finds Ralph's pull requests for an issue. All pages are read, so that forks' branches of that name hide none. */
async function ownPulls(
  connection: Connection,
  number: number,
  target: string,
  first?: Types.PullPageFragment,
): Promise<Pick<IssueDetails, "pull" | "merged">> {
  const readAll = listsOf(connection.client, "Repository", connection.repository.id, BATCH_SIZE);
  const all = await readAll(first, "pullRequests", "PullPage", `headRefName: "${branchOf(number)}", ${NEWEST_FIRST}`);
  const fromBranch = all.filter((pull) => issueOfHead(pull) === number);
  // While Ralph's pull request is open, anyone can open a second from the same branch into another base.
  const isSecond = ({ baseRefName, createdAt }: Types.PullFragment): boolean =>
    baseRefName !== target &&
    fromBranch.some((first) => first.baseRefName === target && (!first.closed || (first.mergedAt ?? "") >= createdAt));
  const own = fromBranch.filter((pull) => !isSecond(pull));
  const pull = own.find(({ closed }) => !closed) ?? own[0];
  const merged = own.filter(({ mergedAt }) => mergedAt).map((each) => ({ ...each, author: loginOf(each.author) }));
  return { pull: pull && (await pullOf(connection, pull)), merged: merged.reverse() };
}
