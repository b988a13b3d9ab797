import type { Api } from "../client/client.ts";
import type { Connection } from "../connect.ts";

export interface UpdatedItem {
  number: number;
  isPull: boolean;
  open: boolean;
  labels: string[];
  at: number;
}

const PAGE = 50;
/** With more changed pages than this, reading the whole backlog again is cheaper. */
const MOST_PAGES = 4;

/** Tells what has changed, by conditional requests that cost no rate limit while nothing has. */
export class ChangeFeed {
  #etag?: string;
  /** When each item on the first page was updated, as of the previous call. */
  #seen?: Map<number, number>;
  #branch?: { etag?: string; head?: string };

  constructor(private readonly connection: Connection) {}

  /** The issues and pull requests touched since the last call. `partial` if there may be more. */
  async changes(): Promise<{ touched: UpdatedItem[]; partial: boolean }> {
    const { client } = this.connection;
    const first = await client.poll(this.#etag, (rest) => this.#page(rest, 1));
    if (!first) return { touched: [], partial: false };

    const seen = this.#seen;
    // Timestamps are whole seconds, so an item with the latest one may have changed again in the same second.
    const latest = Math.max(0, ...(seen?.values() ?? []));
    const touched = first.items.filter(({ number, at }) => at >= latest || seen?.get(number) !== at);
    const mayContinue = (items: UpdatedItem[]): boolean => (items[PAGE - 1]?.at ?? -1) >= latest;
    let partial = !seen || mayContinue(first.items);
    for (let page = 2; seen && partial && page <= MOST_PAGES; page++) {
      const { items } = await client.read(({ rest }) => this.#page(rest, page));
      touched.push(...items.filter(({ at }) => at >= latest));
      partial = mayContinue(items);
    }
    this.#etag = first.etag;
    this.#seen = new Map(first.items.map(({ number, at }) => [number, at]));
    return { touched, partial };
  }

  /** The commit that a branch is at. A push does not show in the list of updated issues. */
  async head(branch: string): Promise<string | undefined> {
    const { client, repository } = this.connection;
    // Unlike the request for one ref, this one can be conditional while the branch does not exist.
    const reply = await client.poll(this.#branch?.etag, (rest) =>
      rest("GET /repos/{owner}/{repo}/git/matching-refs/{ref}", { ...repository.at, ref: `heads/${branch}` }),
    );
    if (reply) {
      const head = reply.data.find(({ ref }) => ref === `refs/heads/${branch}`)?.object.sha;
      this.#branch = { etag: reply.headers.etag, head };
    }
    return this.#branch?.head;
  }

  async #page(rest: Api["rest"], page: number): Promise<{ etag?: string; items: UpdatedItem[] }> {
    const { data, headers } = await rest("GET /repos/{owner}/{repo}/issues", {
      ...this.connection.repository.at,
      state: "all",
      sort: "updated",
      per_page: PAGE,
      page,
    });
    const items = data.map((item) => ({
      number: item.number,
      isPull: item.pull_request !== undefined,
      open: item.state === "open",
      labels: item.labels.map((label) => (typeof label === "string" ? label : (label.name ?? ""))),
      at: Date.parse(item.updated_at),
    }));
    return { etag: headers.etag, items };
  }
}
