import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { UserError } from "../../../errors.ts";
import { Refusal, ignoreStatus } from "../client/faults.ts";
import type { Connection } from "../connect.ts";
import { sameName } from "../../shared/labels.ts";
import type { Login, Comment } from "../read/types.ts";

/** What is known of the accounts that were asked about. Any other is a stranger. */
export interface Trust {
  isMaintainer(login: Login): boolean;
  /** Whether only maintainers have written and edited the comment. */
  accepts(comment: Comment): boolean;
  /** Whether a marker in the comment counts: only maintainers or Ralph's own account have written and edited it. */
  acceptsMarker(comment: Comment): boolean;
  /** The token may not ask who can write, so some maintainers look like strangers. */
  cannotAsk: boolean;
}

/** Never a maintainer: every workflow shares this account, and some workflows repeat what strangers say. */
export const ACTIONS_BOT = "github-actions[bot]";
/** How long an account's permission is remembered. */
const REMEMBERED_MS = 5 * 60_000;
/** For more accounts than this, listing everyone who can write takes fewer requests than asking about each. */
const MOST_ASKED_SINGLY = 8;

/** Who wrote a comment, and who last edited it. */
export const authorsOf = ({ by, editor = by }: Comment): Login[] => [by, editor];

/** Whether this account wrote the comment, and nobody else but a maintainer has edited it. */
export const isWrittenBy = (login: Login | undefined, { by, editor = by }: Comment, trust: Trust): boolean =>
  by === login && (editor === by || trust.isMaintainer(editor));

export function trustIn(isMaintainer: (login: Login) => boolean, viewer: Login, cannotAsk = false): Trust {
  return {
    isMaintainer,
    accepts: (comment) => authorsOf(comment).every(isMaintainer),
    acceptsMarker: (comment) => authorsOf(comment).every((login) => isMaintainer(login) || sameName(login, viewer)),
    cannotAsk,
  };
}

/** Whether this author's pull request from Ralph's branch is trusted. A bot's is, since it is an installed App. */
export const mayOpenPull = (author: Login, trust: Trust): boolean =>
  trust.isMaintainer(author) || author.endsWith("[bot]");

/** Finds out who has write permission. `authorAssociation` does not say: it counts those who can only read. */
export class Maintainers {
  readonly #known = new LRUCache<Login, boolean>({ max: 20_000, ttl: REMEMBERED_MS });
  readonly #oneAtATime = pLimit(1);
  #cannotAsk = false;

  constructor(
    private readonly connection: Pick<Connection, "project" | "client" | "repository" | "viewer" | "write">,
  ) {}

  among(logins: Iterable<Login>): Promise<Trust> {
    return this.#oneAtATime(async () => {
      const names = [...new Set([...logins].map((login) => login.toLowerCase()))];
      const answers = new Map(names.map((name) => [name, this.#knownWithoutAsking(name) ?? this.#known.get(name)]));
      const unknown = names.filter((name) => answers.get(name) === undefined);
      const writers = await this.#writersAmong(unknown);
      for (const name of unknown) this.#known.set(name, writers.has(name));
      const isMaintainer = (login: Login): boolean =>
        answers.get(login.toLowerCase()) ?? writers.has(login.toLowerCase());
      return trustIn(isMaintainer, this.connection.viewer, this.#cannotAsk);
    });
  }

  #knownWithoutAsking(name: Login): boolean | undefined {
    const { project, viewer, repository } = this.connection;
    if ([...project.config.trusted, repository.at.owner].some((login) => sameName(login, name))) return true;
    if (sameName(name, viewer)) return name !== ACTIONS_BOT && repository.canPush !== false;
    return name === "ghost" || name.endsWith("[bot]") ? false : undefined;
  }

  async #writersAmong(names: Login[]): Promise<Set<Login>> {
    if (this.#cannotAsk) return new Set();
    try {
      const all = names.length > MOST_ASKED_SINGLY ? await this.#allWriters().catch(ignoreStatus(403, 404)) : undefined;
      const writers = all ?? new Set<Login>();
      for (const name of all ? [] : names) if (await this.#canWrite(name)) writers.add(name);
      return writers;
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 403)) throw error;
      // A run would otherwise skip maintainers' issues and report completion. `ralph status` can say what it lacks.
      if (this.connection.write) {
        const fix = "Give the token read access to the repository's metadata.";
        throw new UserError(`The token may not ask who the maintainers are: ${error.reason}`, fix);
      }
      this.#cannotAsk = true;
      return new Set();
    }
  }

  async #canWrite(username: Login): Promise<boolean> {
    const { client, repository } = this.connection;
    const reply = await client
      .get("GET /repos/{owner}/{repo}/collaborators/{username}/permission", { ...repository.at, username })
      .catch(ignoreStatus(404));
    return reply?.data.permission === "admin" || reply?.data.permission === "write";
  }

  async #allWriters(): Promise<Set<Login>> {
    const { client, repository } = this.connection;
    const people = await client.pages(
      async (rest, page) =>
        (await rest("GET /repos/{owner}/{repo}/collaborators", { ...repository.at, ...page, permission: "push" })).data,
    );
    return new Set(people.flatMap(({ login, permissions }) => (permissions?.push ? login.toLowerCase() : [])));
  }
}
