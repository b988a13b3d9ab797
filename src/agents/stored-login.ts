/**
 * Each CLI process works on its own copy of the user's stored login. A refresh token works only once, so a token that one
 * process renews must soon reach the user's file and the other processes.
 */
import { closeSync, ftruncateSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import writeFileAtomic from "write-file-atomic";
import { readOrEmpty } from "../files.ts";
import { secretsIn } from "../text/find-secrets.ts";
import { isTable, parseJson, type Table } from "../text/parse.ts";
import type { Secrets } from "../text/secrets.ts";
import { readUntrustedJson } from "./call-folder.ts";

const TOKEN_FIELD = /token|access|refresh|expir/i;
const DATE_FIELD = /expir|last_refresh/i;
const SYNC_MS = 500;

const timeOf = (value: unknown): number => (typeof value === "string" ? Date.parse(value) : Number(value));

/** Whether `returned` has a value for every token that `current` has, and is no older. */
function isRenewal(current: Table, returned: Table, fields: readonly string[]): boolean {
  return fields.every((field) => {
    if (!current[field]) return true;
    if (!returned[field] || typeof returned[field] !== typeof current[field]) return false;
    return !(DATE_FIELD.test(field) && timeOf(returned[field]) < timeOf(current[field]));
  });
}

/**
 * The user's `current` login, with the tokens that a process renewed: it was given `original`, and left `returned`. The
 * tokens of one table are taken all or none, and never over those that someone else has changed meanwhile. Nothing is
 * added, and nothing else changes.
 */
export function withRenewedTokens(current: unknown, original: unknown, returned: unknown): unknown {
  if (!isTable(current) || !isTable(original) || !isTable(returned)) return current;
  const fields = Object.keys(current).filter((name) => TOKEN_FIELD.test(name) && typeof current[name] !== "object");
  if (!fields.every((name) => current[name] === original[name]) || !isRenewal(current, returned, fields))
    return current;
  return Object.fromEntries(
    Object.entries(current).map(([name, value]) => [
      name,
      fields.includes(name) && typeof returned[name] === typeof value
        ? returned[name]
        : withRenewedTokens(value, original[name], returned[name]),
    ]),
  );
}

const openCopies = new Set<LoginCopy>();
const oneSyncAtATime = pLimit(1);

export class LoginCopy {
  /** Stays open, so that later writes cannot be led elsewhere by a link that the agent makes. */
  readonly #descriptor: number;
  readonly #timer: NodeJS.Timeout;
  /** The login that the user's file and this copy last had in common. A renewal is a difference from it. */
  #baseline: unknown;
  #renewedElsewhere = false;

  constructor(
    private readonly userFile: string,
    private readonly copy: string,
    private readonly secrets: Secrets,
  ) {
    mkdirSync(dirname(copy), { recursive: true });
    this.#descriptor = openSync(copy, "wx", 0o600);
    this.#overwriteCopy(readOrEmpty(userFile));
    openCopies.add(this);
    // A failure here is met again, and reported, by `close`.
    this.#timer = setInterval(() => void oneSyncAtATime(() => this.#sync()).catch(() => {}), SYNC_MS).unref();
  }

  /** Saves a renewal for the last time. Returns whether anyone else has renewed the login since the copy was made. */
  async close(): Promise<boolean> {
    clearInterval(this.#timer);
    return oneSyncAtATime(async () => {
      openCopies.delete(this);
      try {
        // Another lane may have won a race to renew a moment ago.
        for (const copy of [...openCopies, this]) await copy.#sync();
        return this.#renewedElsewhere;
      } finally {
        closeSync(this.#descriptor);
      }
    });
  }

  async #sync(): Promise<void> {
    const returned = await readUntrustedJson(this.copy);
    const text = readOrEmpty(this.userFile);
    const current = parseJson(text);
    const renewed = withRenewedTokens(current, this.#baseline, returned);
    if (!isDeepStrictEqual(renewed, current)) {
      const saved = JSON.stringify(renewed, undefined, 2);
      writeFileAtomic.sync(this.userFile, saved);
      this.#rememberBaseline(saved);
    } else if (current !== undefined && !isDeepStrictEqual(current, this.#baseline)) {
      this.#renewedElsewhere = true;
      this.#overwriteCopy(text);
    }
  }

  #overwriteCopy(text: string): void {
    ftruncateSync(this.#descriptor, writeSync(this.#descriptor, text, 0));
    this.#rememberBaseline(text);
  }

  #rememberBaseline(text: string): void {
    this.#baseline = parseJson(text);
    for (const secret of secretsIn(text)) this.secrets.add(secret);
  }
}
