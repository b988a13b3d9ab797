import { bound } from "../text/bound.ts";
import type { Secrets } from "../text/secrets.ts";
import type { JournalEntry, Event } from "../events.ts";

const LONGEST_TEXT = 64_000;
const LONGEST_PROMPT = 1_000_000;

/** Adds the version and time to an event, redacts its secrets and cuts its long texts. */
export function toEntry(event: Event, at: number, secrets: Secrets): JournalEntry {
  // A text is redacted before it is cut, since half a secret would not be recognised.
  const clean = (key: string, value: unknown): unknown =>
    typeof value === "string" ? bound(secrets.redact(value), key === "prompt" ? LONGEST_PROMPT : LONGEST_TEXT) : value;
  return JSON.parse(JSON.stringify({ version: 1, at, ...event }, clean)) as JournalEntry;
}

/** One line of JSON. It escapes control characters, and the `<promise>` tag that scripts search the output for. */
export const jsonLine = (value: object): string =>
  `${JSON.stringify(value).replace(/<(?=\/?promise>)|[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escape)}\n`;

const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
