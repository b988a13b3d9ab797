import pLimit from "p-limit";
import type { Connection } from "../connect.ts";
import { Feed, type Touched } from "../read/feed.ts";
import { issuesOfPulls } from "../read/standings.ts";
import type { Dependencies } from "./dependencies.ts";
import type { Mirror } from "./mirror.ts";
import { covers, type Scope } from "./scope.ts";

/** Links, resolved threads, permissions and other repositories change without a trace in the feed. */
const RELOAD_MS = 15 * 60_000;

/** Keeps the mirror up to date by reading what has changed. */
export class Sync {
  readonly #connection: Connection;
  readonly #scope: Scope;
  readonly #mirror: Mirror;
  readonly #dependencies: Dependencies;
  readonly #feed: Feed;
  readonly #oneAtATime = pLimit(1);
  #reloadAt = -Infinity;

  constructor(connection: Connection, scope: Scope, mirror: Mirror, dependencies: Dependencies) {
    this.#connection = connection;
    this.#scope = scope;
    this.#mirror = mirror;
    this.#dependencies = dependencies;
    this.#feed = new Feed(connection);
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
    const mirror = this.#mirror;
    const now = this.#connection.surroundings.clock.now();
    const { touched, partial } = await this.#feed.changes();
    const reload = partial || now >= this.#reloadAt;
    const stale = new Set([...recheck, ...mirror.written]);
    if (reload) {
      this.#reloadAt = now + RELOAD_MS;
      this.#dependencies.forgetAll();
      for (const number of await mirror.reload()) stale.add(number);
      // The list can trail the feed.
      for (const item of touched) if (this.#isNew(item)) stale.add(item.number);
    } else {
      this.#dependencies.forget([...touched.map(({ number }) => number), ...stale]);
      for (const number of await this.#issuesOf(touched)) stale.add(number);
    }
    await Promise.all(recheck.map((number) => this.#nudge(number)));
    const targetMoved = async (): Promise<boolean> =>
      (await this.#feed.head(this.#scope.target)) !== mirror.target.tip?.commit;
    if (stale.size > 0 || (!reload && (await targetMoved()))) await mirror.refresh(stale);
  }

  /** GitHub works out mergeability in a job that a REST request for the pull request starts. */
  async #nudge(number: number): Promise<void> {
    const { client, repository } = this.#connection;
    const pull = this.#mirror.get(number)?.pull;
    if (!pull || pull.closed || pull.mergeable !== "UNKNOWN") return;
    await client.read(({ rest }) =>
      rest("GET /repos/{owner}/{repo}/pulls/{pull_number}", { ...repository.at, pull_number: pull.number }),
    );
  }

  #isNew(item: Touched): boolean {
    return (
      !item.isPull && item.open && covers(this.#scope, item) && this.#mirror.get(item.number)?.issue.closed !== false
    );
  }

  async #issuesOf(touched: readonly Touched[]): Promise<number[]> {
    if (touched.length === 0) return [];
    const owners = new Map<number, number>();
    for (const { issue, pull } of this.#mirror.entries)
      owners.set(issue.number, issue.number).set(pull?.number ?? 0, issue.number);
    const unknown = touched.filter(({ number, isPull, open }) => isPull && open && !owners.has(number));
    const adopted = await issuesOfPulls(
      this.#connection,
      unknown.map(({ number }) => number),
    );
    return [
      ...touched.flatMap((item) => owners.get(item.number) ?? (this.#isNew(item) ? item.number : [])),
      ...adopted.filter((number) => owners.has(number)),
    ];
  }
}
