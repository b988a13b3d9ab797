/** Reads the values of flags. Each function gives undefined for a flag that was not given. */
import { UserError } from "../errors.ts";
import { oneLine } from "../text/bound.ts";
import { DAY, parseDuration } from "../text/units.ts";

/** Node's timers overflow a little beyond this. */
const LONGEST_DURATION = 24 * DAY;

function readFlag<T>(
  flag: string,
  text: string | undefined,
  expects: string,
  parse: (text: string) => T | undefined,
): T | undefined {
  if (text === undefined) return undefined;
  const value = parse(text.trim());
  if (value === undefined) throw new UserError(`${flag} cannot be "${oneLine(text, 60)}".`, `It must be ${expects}.`);
  return value;
}

const within = (value: number | undefined, least: number, most: number): number | undefined =>
  value !== undefined && value >= least && value <= most ? value : undefined;

export function wholeNumber(flag: string, text: string | undefined, least: number, most?: number): number | undefined {
  const range = most === undefined ? `, at least ${least}` : ` from ${least} to ${most}`;
  return readFlag(flag, text, `a whole number${range}`, (digits) =>
    /^\d+$/.test(digits) ? within(Number(digits), least, most ?? Number.MAX_SAFE_INTEGER) : undefined,
  );
}

/** The values of a flag that may be repeated, and that takes several with commas between them. */
export function valueList(flag: string, texts: readonly string[] | undefined): string[] | undefined {
  const values = texts?.map((text) => text.split(",").flatMap((value) => value.trim() || []));
  // An unset variable in a script must not widen the run to the whole backlog.
  if (values?.some(({ length }) => length === 0))
    throw new UserError(`${flag} is empty.`, "Give it a value, or drop the flag.");
  return values && [...new Set(values.flat())];
}

/** Reads `12` or `#12`. The upper limit is GraphQL's largest integer. */
export const issueNumber = (text: string | undefined): number | undefined =>
  wholeNumber("--issue", text?.replace(/^#/, ""), 1, 2 ** 31 - 1);

/** Reads a fallback chain: agents' names with commas between them. */
export const agentChain = (text: string | undefined): string[] | undefined => text?.match(/[^\s,]+/g) ?? undefined;

/** In milliseconds. */
export const duration = (flag: string, text: string | undefined): number | undefined =>
  readFlag(flag, text, "a length of time with its unit, such as 90s or 1h30m, above zero and at most 24d", (written) =>
    within(parseDuration(written), 1, LONGEST_DURATION),
  );

export const oneOf = <const T extends string>(
  flag: string,
  text: string | undefined,
  choices: readonly T[],
): T | undefined =>
  readFlag(flag, text, `one of ${choices.join(", ")}`, (word) =>
    choices.find((choice) => choice === word.toLowerCase()),
  );

export const dollars = (flag: string, text: string | undefined): number | undefined =>
  readFlag(flag, text, "an amount of dollars above zero, such as 5 or 0.50", (amount) =>
    /^\$?(\d+|\d*\.\d+)$/.test(amount) ? Number(amount.replace("$", "")) || undefined : undefined,
  );
