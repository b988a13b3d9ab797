import { bound } from "../text/bound.ts";
import type { Secrets } from "../text/secrets.ts";
import type { JournalEntry, Event } from "../events.ts";

const LONGEST_TEXT = 64_000;
const LONGEST_PROMPT = 1_000_000;

/** The event as every view gets it: stamped, without secrets, and of bounded size. */
export function toEntry(event: Event, at: number, secrets: Secrets): JournalEntry {
  // Redacted before it is cut, since half a secret would not be recognised.
  const clean = (key: string, value: unknown): unknown =>
    typeof value === "string" ? bound(secrets.redact(value), key === "prompt" ? LONGEST_PROMPT : LONGEST_TEXT) : value;
  return JSON.parse(JSON.stringify({ version: 1, at, ...event }, clean)) as JournalEntry;
}

/** One line of JSON that is safe on a terminal, and in which no search finds the promise. */
export const jsonLine = (value: object): string =>
  `${JSON.stringify(value).replace(/<(?=\/?promise>)|[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escape)}\n`;

const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
