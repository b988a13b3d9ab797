import { isDeepStrictEqual } from "node:util";
import { creditsIn, readSignOff } from "../../../git/sign-off.ts";
import { commitMessage, splitMessage, withTrailers } from "../../../text/commit-message.ts";
import type { Landing, Merged } from "../../../model/ports/source.ts";
import type { Task } from "../../../model/task.ts";
import type { IssueCache } from "../backlog/issue-cache.ts";
import type { Api } from "../client/client.ts";
import { isRefusal } from "../client/faults.ts";
import type { Connection, MergeMethod, GitHubRepository } from "../connect.ts";
import { Enqueue } from "../graphql/operations.ts";
import type { Pull } from "../read/types.ts";
import { readPullText } from "./pull-text.ts";

/** Refusals that mean a race and not a rule: a concurrent push, or mergeability being computed again. */
const RACE = /(base|head) branch was modified|expected head|not mergeable|merge already in progress/i;

interface MergeParameters {
  /** The head that was gated. */
  sha: string;
  merge_method?: MergeMethod;
  commit_title?: string;
  commit_message?: string;
}

export const mergeRequest =
  ({ at }: GitHubRepository, pull: Pull, parameters: MergeParameters) =>
  async ({ rest, graphql }: Api): Promise<Merged> => {
    if (pull.isMergeQueueEnabled) {
      await graphql(Enqueue, { id: pull.id, head: parameters.sha });
      return { kind: "queued" };
    }
    const request = { ...at, pull_number: pull.number, ...parameters };
    const { data } = await rest("PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge", request);
    return { kind: "merged", commit: data.sha };
  };

/** The text of the commit that lands. It has no closing keyword, which from a fork would close upstream's issue. */
async function landingMessage(
  { git, refs, project }: Connection,
  task: Task,
  pull: Pull,
  { target, head }: Landing,
): Promise<{ subject: string; body: string }> {
  const { title, body } = readPullText(pull);
  await refs.fetch([target, head]);
  const trailers = [`Task: ${task.name}`, ...(await creditsIn(git, target, head)), ...(await readSignOff(git))];
  const { secrets } = project;
  return splitMessage(withTrailers(commitMessage(secrets.redact(title), secrets.redact(body)), trailers));
}

/** Merges the task's pull request with its head as the guard, or puts it in the merge queue. */
export async function merge(connection: Connection, cache: IssueCache, task: Task, landing: Landing): Promise<Merged> {
  const { client, repository } = connection;
  const [pull, decided, rules] = await Promise.all([cache.pullOf(task), cache.detailsOf(task), cache.rules()]);
  const { method } = rules;
  // Routing lands a blocked pull request only if it meets every rule, so the rules must not have changed since.
  const seemsBlocked = pull.mergeStateStatus === "BLOCKED" && !pull.isMergeQueueEnabled;
  if (seemsBlocked && !isDeepStrictEqual(rules, await cache.freshRules())) return { kind: "moved" };
  if (!method && !pull.isMergeQueueEnabled) {
    const why = `The rules of ${task.target.name} leave none of the repository's merge methods.`;
    return { kind: "refused", why, next: "Allow squash merging." };
  }

  const { subject, body } = await landingMessage(connection, task, pull, landing);
  const send = mergeRequest(repository, pull, {
    sha: landing.head,
    merge_method: method,
    commit_title: `${subject} (#${pull.number})`,
    commit_message: body,
  });

  /** After an outage or a wait, the merge is sent only if the task, its change and the target are unchanged. */
  async function settled(): Promise<Merged | undefined> {
    const now = await cache.readNow(task);
    if (now?.change?.landed) return { kind: "merged", commit: now.change.landed };
    if (now?.change?.mergeability === "queued") return { kind: "queued" };
    const same =
      now?.issue.closed === false &&
      cache.target.tip?.commit === landing.target &&
      isDeepStrictEqual(
        [now.revision, now.hold, now.change, now.dependencies],
        [task.revision, task.hold, task.change, decided.dependencies],
      );
    return same ? undefined : { kind: "moved" };
  }

  try {
    const merged = await client.write(send, settled);
    if (merged.kind === "merged") {
      cache.expectWrite(task, (entry) => Boolean(entry.pull?.mergedAt) && cache.target.tip?.commit !== landing.target);
    }
    if (merged.kind === "queued") cache.expectWrite(task, ({ pull: now }) => !now || now.isInMergeQueue || now.closed);
    return merged;
  } catch (error) {
    if (!seemsBlocked || !isRefusal(error) || error.status !== 405) return refusalOfMerge(error, pull);
    // The block was not stale after all. It may still end by itself, so routing waits for that.
    const text = `GitHub does not allow the merge yet: ${error.reason}`;
    connection.options.emit({ type: "notice", level: "info", task: task.key, text });
    cache.confirmBlock(task, landing.head);
    return { kind: "moved" };
  }
}

/** Turns GitHub's refusal of a merge into a result, and throws any other error again. */
export function refusalOfMerge(error: unknown, pull: { url: string }): Merged {
  if (!isRefusal(error)) throw error;
  if (error.status === 409 || RACE.test(error.reason)) return { kind: "moved" };
  return {
    kind: "refused",
    why: `GitHub refused the merge: ${error.reason}`,
    next: `See the merge box of ${pull.url}`,
  };
}
