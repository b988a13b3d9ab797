import pLimit from "p-limit";
import { MINUTE } from "../../../text/units.ts";
import type { Connection } from "../connect.ts";
import { ChangeFeed, type UpdatedItem } from "../read/change-feed.ts";
import { issuesOfPulls } from "../read/dependency-status.ts";
import type { DependencyResolver } from "./dependencies.ts";
import type { AssessedIssue } from "./issue-to-task.ts";
import type { IssueCache } from "./issue-cache.ts";
import { covers, type IssueScope } from "./scope.ts";

/** Everything is read again this often, as changes to links, permissions and other repositories are not in the feed. */
const RELOAD_MS = 15 * MINUTE;
/** Finished checks and resolved threads are not in the feed either. This many issues a minute are polled for them. */
const POLLS_PER_MINUTE = 10;

/** Whether the change may be waiting for an event that the feed leaves out. Approvals are in the feed. */
function needsPolling({ hold, change, pull }: AssessedIssue): boolean {
  if (hold || change?.state !== "open") return false;
  if (change.checks.some(({ state }) => state !== "passed")) return true;
  if (change.objection) return pull?.threads.some(({ resolved }) => !resolved) ?? false;
  return change.mergeability !== "clear";
}

/** Keeps the cache up to date by reading what has changed. */
export class CacheRefresher {
  readonly #feed: ChangeFeed;
  readonly #oneAtATime = pLimit(1);
  #reloadAt = -Infinity;
  #pollAt = -Infinity;
  /** The issues that wait for their turn to be polled. */
  readonly #pollQueue = new Set<number>();

  constructor(
    private readonly connection: Connection,
    private readonly scope: IssueScope,
    private readonly cache: IssueCache,
    private readonly dependencies: DependencyResolver,
  ) {
    this.#feed = new ChangeFeed(connection);
  }

  catchUp(recheck: readonly number[]): Promise<void> {
    return this.#oneAtATime(async () => {
      try {
        await this.#catchUp(recheck);
      } catch (error) {
        // The feed reports each change only once, so after a failed read only a full reload finds them again.
        this.#reloadAt = -Infinity;
        throw error;
      }
    });
  }

  async #catchUp(recheck: readonly number[]): Promise<void> {
    const { cache } = this;
    const now = this.connection.options.clock.now();
    const { touched, partial } = await this.#feed.changes();
    const reload = partial || now >= this.#reloadAt;
    const stale = new Set([...recheck, ...cache.written]);
    if (reload) {
      [this.#reloadAt, this.#pollAt] = [now + RELOAD_MS, now + MINUTE];
      this.dependencies.forgetAll();
      for (const number of await cache.reload()) stale.add(number);
      // The list of issues can lag behind the feed.
      for (const item of touched) if (this.#isNew(item)) stale.add(item.number);
    } else {
      this.dependencies.forget([...touched.map(({ number }) => number), ...stale]);
      if (now >= this.#pollAt) for (const number of this.#dueForPoll(now)) stale.add(number);
      for (const number of await this.#issuesOf(touched)) {
        stale.add(number);
        // GraphQL can lag behind the feed, so the issue is read once more later.
        this.#pollQueue.add(number);
      }
    }
    await Promise.all(recheck.map((number) => this.#startMergeabilityJob(number)));
    const targetMoved = async (): Promise<boolean> =>
      (await this.#feed.head(this.scope.target)) !== cache.target.tip?.commit;
    if (stale.size > 0 || (!reload && (await targetMoved()))) await cache.refresh(stale);
  }

  #dueForPoll(now: number): number[] {
    this.#pollAt = now + MINUTE;
    for (const entry of this.cache.entries) if (needsPolling(entry)) this.#pollQueue.add(entry.issue.number);
    for (const number of this.#pollQueue) if (this.cache.get(number)?.issue.closed) this.#pollQueue.delete(number);
    const due = [...this.#pollQueue].slice(0, POLLS_PER_MINUTE);
    for (const number of due) this.#pollQueue.delete(number);
    return due;
  }

  /** GitHub computes mergeability in a background job, which a REST request for the pull request starts. */
  async #startMergeabilityJob(number: number): Promise<void> {
    const { client, repository } = this.connection;
    const pull = this.cache.get(number)?.pull;
    if (!pull || pull.closed || pull.mergeable !== "UNKNOWN") return;
    await client.get("GET /repos/{owner}/{repo}/pulls/{pull_number}", { ...repository.at, pull_number: pull.number });
  }

  #isNew(item: UpdatedItem): boolean {
    return !item.isPull && item.open && covers(this.scope, item) && this.cache.get(item.number)?.issue.closed !== false;
  }

  /** The issues to read again because these issues and pull requests have changed. */
  async #issuesOf(touched: readonly UpdatedItem[]): Promise<number[]> {
    if (touched.length === 0) return [];
    const issueOf = new Map<number, number>();
    for (const { issue, pull } of this.cache.entries)
      issueOf.set(issue.number, issue.number).set(pull?.number ?? 0, issue.number);
    const touchedNumbers = new Set(touched.map(({ number }) => number));
    const withTouchedClosingPull = this.cache.entries.filter(({ issue, history }) =>
      [...issue.closingPulls, ...(history?.closingPulls ?? [])].some(
        ({ repo, number }) => !repo && touchedNumbers.has(number),
      ),
    );
    const unknown = touched.filter(({ number, isPull, open }) => isPull && open && !issueOf.has(number));
    const ofNewPulls = await issuesOfPulls(
      this.connection,
      unknown.map(({ number }) => number),
    );
    return [
      ...touched.flatMap((item) => issueOf.get(item.number) ?? (this.#isNew(item) ? item.number : [])),
      ...withTouchedClosingPull.map(({ issue }) => issue.number),
      ...ofNewPulls.filter((number) => issueOf.has(number)),
    ];
  }
}
