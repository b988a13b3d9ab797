/** Reads commits of the target: their order from git, and their checks and pull requests from GitHub. */
import { entries } from "../../../git/git.ts";
import type { TaskMerge } from "../../../model/target.ts";
import type { Commit } from "../../../model/task.ts";
import { nameOf } from "../../shared/issue-links.ts";
import { sameName } from "../../shared/labels.ts";
import { issueOfHead, keyOf } from "../branch-names.ts";
import type { Connection } from "../connect.ts";
import { basisOf } from "../forge/change.ts";
import { checksDenied } from "../graphql/denials.ts";
import type { LandedFragment, LandedPullFragment } from "../graphql/generated/types.ts";
import { itemsOf } from "../graphql/paging.ts";
import { queryInBatches } from "../read/batch.ts";
import { checkedCommitOf } from "../read/checked-commit.ts";
import { type CheckedCommit, loginOf } from "../read/types.ts";
import type { Maintainers } from "../trust/maintainers.ts";

const BATCH_SIZE = 20;
const MERGE_QUEUE = "github-merge-queue[bot]";
/** GitHub rebases no pull request with more commits than this. */
export const LONGEST_REBASE = 100;

export interface LoggedCommit {
  commit: Commit;
  /** The first parent. */
  parent?: Commit;
  authoredAt: number;
  committedAt: number;
  message: string;
}

export interface CommitDetails extends CheckedCommit {
  /** The merge of a task's pull request that ends in this commit. */
  merge?: TaskMerge;
  /** As far as GitHub shows, no person decided on the merge. */
  byRalph: boolean;
}

/** The first-parent history from `head`, newest first. */
export async function readLog({ git, refs }: Connection, head: Commit, limit: number): Promise<LoggedCommit[]> {
  await refs.fetch([head]);
  const options = ["--first-parent", `--max-count=${limit}`, "--no-commit-header", "--encoding=UTF-8"];
  const listing = await git.run(["rev-list", ...options, "--format=%H%n%P%n%at%n%ct%n%B%x00", head]);
  return entries(listing).map((entry) => {
    const [commit = "", parents = "", authored, committed, ...lines] = entry.trimStart().split("\n");
    const times = { authoredAt: Number(authored) * 1000, committedAt: Number(committed) * 1000 };
    return { commit, parent: parents.split(" ")[0] || undefined, ...times, message: lines.join("\n").trim() };
  });
}

/** `wanted` are positions in `log`, which must go on for `LONGEST_REBASE` commits beyond them. */
export async function readDetails(
  connection: Connection,
  branch: string,
  log: readonly LoggedCommit[],
  wanted: readonly number[],
): Promise<Map<Commit, CommitDetails>> {
  const details = new Map<Commit, CommitDetails>();
  if (wanted.length === 0) return details;
  type Fields = Record<`commit${number}`, (LandedFragment & { __typename: "Commit" }) | null>;
  const replies = queryInBatches<Fields>(connection, connection.repository.at, wanted, {
    name: "TargetCommits",
    size: BATCH_SIZE,
    select: (batch) => ({
      variables: {},
      fields: batch.map((i) => `commit${i}: object(expression: "${log[i]?.commit}") { __typename ...Landed }`),
    }),
  });
  for await (const { batch, fields, errors } of replies) {
    for (const position of batch) {
      const node = fields[`commit${position}`];
      if (!node) continue;
      const checked = await checkedCommitOf(connection, node, checksDenied(errors, `commit${position}`));
      // A pull request whose own head was pushed to the target is passed over: it may hold merges, which hide its start.
      const pull = itemsOf(node.associatedPullRequests).find(
        ({ mergedAt, mergeCommit, baseRefName, headRefOid }) =>
          mergedAt && mergeCommit?.oid === node.oid && baseRefName === branch && headRefOid !== node.oid,
      );
      const merge = pull && (await taskMergeOf(pull, log.slice(position), connection.maintainers));
      const byRalph = pull !== undefined && wasMergedByRalph(pull, log[position]?.message ?? "");
      details.set(node.oid, { ...checked, merge, byRalph });
    }
  }
  return details;
}

/** Whether a commit's message has the trailer `Task: #1`, which Ralph gives each merge. */
export const hasTaskTrailer = (message: string): boolean => /^Task: #\d+$/m.test(message);

/**
 * Ralph often shares its account with a person, so the commit's message must also be Ralph's. A rebase and a merge
 * queue do not use Ralph's message, so for those the account alone decides.
 */
function wasMergedByRalph(pull: LandedPullFragment, message: string): boolean {
  const merger = loginOf(pull.mergedBy);
  if (sameName(merger, MERGE_QUEUE)) return true;
  const wasRebased = itemsOf(pull.commits).some(({ commit }) => commit.message.trim() === message);
  return sameName(merger, loginOf(pull.author)) && (hasTaskTrailer(message) || wasRebased || pull.isMergeQueueEnabled);
}

async function taskMergeOf(
  pull: LandedPullFragment,
  log: readonly LoggedCommit[],
  maintainers: Maintainers,
): Promise<TaskMerge | undefined> {
  const [issue, commit, before] = [issueOfHead(pull), log[0]?.commit, firstCommitOf(pull, log)?.parent];
  if (!issue || !commit || !before) return undefined;
  const author = loginOf(pull.author);
  const reversal = basisOf({ author, body: pull.body }, await maintainers.among([author]))?.reversal;
  const task = { key: keyOf(issue), name: nameOf({ number: issue }) };
  return { ...task, number: pull.number, url: pull.url, commit, before, reversal };
}

/** A rebase copies each commit to the target, with its message and the author's date. Other merges add one commit. */
function firstCommitOf(pull: LandedPullFragment, log: readonly LoggedCommit[]): LoggedCommit | undefined {
  let originals = itemsOf(pull.commits).map(({ commit }) => commit);
  let first = log[0];
  for (const copy of log) {
    const index = originals.findLastIndex(
      ({ message, authoredDate }) => message.trim() === copy.message && Date.parse(authoredDate) === copy.authoredAt,
    );
    if (index < 0) break;
    [first, originals] = [copy, originals.slice(0, index)];
  }
  return first;
}
