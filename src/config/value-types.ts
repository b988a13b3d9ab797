/** The types of value that settings take. Each also reads the text that people would type into a variable. */
import * as z from "zod";
import { DAY, parseDuration } from "../text/units.ts";

export interface ValueType<T> {
  schema: z.ZodType<T>;
  /** Completes "It must be …". */
  expects: string;
}

const LONGEST_WAIT = 7 * DAY;
/** A comma within brackets belongs to its item: `*.{js,ts}`, `test (ubuntu, 20)`. */
const SEPARATOR = /,(?![^({]*[)}])|\n/;

const trimmed = z.string().trim();
const cleared = z.literal(false);

export const text = (expects: string, pattern = /^[^\0]+$/): ValueType<string | false> => ({
  schema: z.union([cleared, trimmed.regex(pattern)]),
  expects,
});

export const shellCommand = text("a shell command in quotes, or false for none");

export const repository = text('"owner/name"', /^[\w-][\w.-]*\/(?!\.+$)[\w.-]+$/);

export const yesOrNo: ValueType<boolean> = {
  schema: z.union([z.boolean(), trimmed.pipe(z.stringbool())]),
  expects: "true or false",
};

export const wholeNumber = (least: number, most: number): ValueType<number> => ({
  schema: z.union([z.number(), trimmed.regex(/^\d+$/).transform(Number)]).pipe(z.int().min(least).max(most)),
  expects: `a whole number from ${least} to ${most}`,
});

export const duration: ValueType<number> = {
  schema: trimmed.transform(parseDuration).pipe(z.number().min(1).max(LONGEST_WAIT)).transform(Math.round),
  expects: 'a length of time with its unit, such as "90s" or "1h30m", above zero and at most "7d"',
};

export const oneOf = <const T extends string>(...choices: T[]): ValueType<T> => ({
  schema: trimmed.toLowerCase().pipe(z.enum(choices)),
  expects: `one of ${choices.map((choice) => `"${choice}"`).join(", ")}`,
});

export function list(expects: string, item: z.ZodType<string, string> = z.string(), least = 0): ValueType<string[]> {
  const written = z.union([z.array(z.string()), trimmed.transform((line) => line.split(SEPARATOR)), cleared]);
  return {
    schema: written
      .transform((items) => (items || []).map((each) => each.trim()).filter(Boolean))
      .pipe(z.array(item).min(least)),
    expects,
  };
}

const HOST = /^(?:\*|(?:(?:\*\.)?[\w-]+(?:\.[\w-]+)*\.?|\[[\da-f:.]+\])(?::([1-9]\d*))?)$/;
/** All of this machine's ports at once would open every service on it. */
const LOCALHOST_WITHOUT_PORT = /^(localhost\.?|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

const isHost = (entry: string): boolean =>
  HOST.test(entry) && Number(HOST.exec(entry)?.[1] ?? 1) <= 65_535 && !LOCALHOST_WITHOUT_PORT.test(entry);

export const hostList = list(
  'a list of hosts with no scheme or path, such as ["docs.example.com", "*.example.org", "localhost:5432"], in which localhost has a port',
  z.string().toLowerCase().refine(isHost),
);

/** A program's arguments. They must be written as a list, since splitting a text would need a shell's rules. */
export const argumentList = (example: string, least: number): ValueType<string[]> => ({
  schema: z.array(z.string().regex(/^[^\0]*$/)).min(least),
  expects: `a list with one item for each word, such as ${example}`,
});
