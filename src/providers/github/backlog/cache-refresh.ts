import pLimit from "p-limit";
import { MINUTE } from "../../../text/units.ts";
import type { Connection } from "../connect.ts";
import { ChangeFeed, type UpdatedItem } from "../read/change-feed.ts";
import { issuesOfPulls } from "../read/references.ts";
import type { DependencyResolver } from "./dependencies.ts";
import type { AssessedIssue } from "./issue-to-task.ts";
import type { IssueCache } from "./issue-cache.ts";
import { covers, type IssueScope } from "./scope.ts";

/** Links, permissions and other repositories change without a trace in the feed. */
const RELOAD_MS = 15 * MINUTE;
/** So do checks and threads, and this many issues a minute are read again for those. */
const GLANCES = 10;

/** Whether its change may be held up by something whose end the feed does not tell of. An approval does show there. */
function movesUnseen({ hold, change, pull }: AssessedIssue): boolean {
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
  #glanceAt = -Infinity;
  /** The issues that are in line for another read. */
  readonly #inLine = new Set<number>();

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
        // The feed tells of each change once, and these were not read.
        this.#reloadAt = -Infinity;
        throw error;
      }
    });
  }

  async #catchUp(recheck: readonly number[]): Promise<void> {
    const cache = this.cache;
    const now = this.connection.options.clock.now();
    const { touched, partial } = await this.#feed.changes();
    const reload = partial || now >= this.#reloadAt;
    const stale = new Set([...recheck, ...cache.written]);
    if (reload) {
      [this.#reloadAt, this.#glanceAt] = [now + RELOAD_MS, now + MINUTE];
      this.dependencies.forgetAll();
      for (const number of await cache.reload()) stale.add(number);
      // The list can trail the feed.
      for (const item of touched) if (this.#isNew(item)) stale.add(item.number);
    } else {
      this.dependencies.forget([...touched.map(({ number }) => number), ...stale]);
      if (now >= this.#glanceAt) for (const number of this.#glance(now)) stale.add(number);
      for (const number of await this.#issuesOf(touched)) {
        stale.add(number);
        // GraphQL can trail the feed.
        this.#inLine.add(number);
      }
    }
    await Promise.all(recheck.map((number) => this.#nudge(number)));
    const targetMoved = async (): Promise<boolean> =>
      (await this.#feed.head(this.scope.target)) !== cache.target.tip?.commit;
    if (stale.size > 0 || (!reload && (await targetMoved()))) await cache.refresh(stale);
  }

  #glance(now: number): number[] {
    this.#glanceAt = now + MINUTE;
    for (const entry of this.cache.entries) if (movesUnseen(entry)) this.#inLine.add(entry.issue.number);
    for (const number of this.#inLine) if (this.cache.get(number)?.issue.closed) this.#inLine.delete(number);
    const due = [...this.#inLine].slice(0, GLANCES);
    for (const number of due) this.#inLine.delete(number);
    return due;
  }

  /** GitHub works out mergeability in a job that a REST request for the pull request starts. */
  async #nudge(number: number): Promise<void> {
    const { client, repository } = this.connection;
    const pull = this.cache.get(number)?.pull;
    if (!pull || pull.closed || pull.mergeable !== "UNKNOWN") return;
    await client.read(({ rest }) =>
      rest("GET /repos/{owner}/{repo}/pulls/{pull_number}", { ...repository.at, pull_number: pull.number }),
    );
  }

  #isNew(item: UpdatedItem): boolean {
    return !item.isPull && item.open && covers(this.scope, item) && this.cache.get(item.number)?.issue.closed !== false;
  }

  async #issuesOf(touched: readonly UpdatedItem[]): Promise<number[]> {
    if (touched.length === 0) return [];
    const owners = new Map<number, number>();
    for (const { issue, pull } of this.cache.entries)
      owners.set(issue.number, issue.number).set(pull?.number ?? 0, issue.number);
    const unknown = touched.filter(({ number, isPull, open }) => isPull && open && !owners.has(number));
    const adopted = await issuesOfPulls(
      this.connection,
      unknown.map(({ number }) => number),
    );
    return [
      ...touched.flatMap((item) => owners.get(item.number) ?? (this.#isNew(item) ? item.number : [])),
      ...adopted.filter((number) => owners.has(number)),
    ];
  }
}
