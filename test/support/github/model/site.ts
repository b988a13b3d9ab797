import { createHash } from "node:crypto";
import type { Repository } from "./repository.ts";

export const copilot = "copilot-pull-request-reviewer[bot]";

/** What GitHub answers when it will not do something. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly errors?: object[],
  ) {
    super(message);
  }
}

export const invalid = (message: string) => new Refusal(422, "Validation Failed", [{ code: "custom", message }]);

export function found<T>(thing: T | undefined, message = "Not Found") {
  if (thing === undefined) throw new Refusal(404, message);
  return thing;
}

/** A gap in the stand-in. It fails the test, whatever the client makes of the reply. */
export class Unsupported extends Error {
  constructor(what: string) {
    super(`The GitHub stand-in lacks ${what}.`);
  }
}

export function checkBody(body: string) {
  if (body.length > 65_536) throw invalid("Body is too long (maximum is 65536 characters)");
  return body;
}

/** What all repositories share: the address, the clock, accounts and ids. */
export class Site {
  readonly repositories = new Map<string, Repository>();
  /** Everything that has an id, by that id. */
  readonly things: object[] = [{}];
  readonly #tokens = new Map<string, { login: string; expiresAt: number }>();
  #ahead = 0;

  constructor(
    readonly url: string,
    readonly folder: string,
  ) {}

  /** Whole seconds, as on GitHub, so two events often carry the same time. */
  now() {
    return new Date(Date.now() + this.#ahead).toISOString().replace(/\.\d+/, "");
  }

  /** Makes what happens next plainly later than what has happened. */
  tick(ms = 1000) {
    this.#ahead += ms;
  }

  register(thing: object) {
    return this.things.push(thing) - 1;
  }

  tokenOf(login: string) {
    const token = `ghp_${createHash("sha1").update(login).digest("hex").slice(0, 36)}`;
    this.issue(token, login);
    return token;
  }

  issue(token: string, login: string, expiresAt = Infinity) {
    this.#tokens.set(token, { login, expiresAt });
  }

  /** Git sends the token as a password, API clients after `token` or `bearer`. */
  authenticate(authorization = "") {
    const [scheme, value = ""] = authorization.split(" ");
    const token = this.#tokens.get(/basic/i.test(scheme!) ? atob(value).split(":")[1]! : value);
    return token && token.expiresAt > Date.parse(this.now()) ? token.login : undefined;
  }

  repository(name: string) {
    return this.repositories.get(name.toLowerCase());
  }
}
