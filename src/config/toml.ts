import { parse, TomlError } from "smol-toml";
import { UserError } from "../errors.ts";
import { isTable, type Table } from "../text/parse.ts";

/** A `[heading]` or a `key = value`, which may take several lines. */
export interface Statement {
  /** The keys that lead to the statement, in lower case. */
  path: string[];
  heading: boolean;
  /** Indexes of its first line and of the line after its last. */
  start: number;
  end: number;
}

export function parseToml(text: string, name: string): Table {
  try {
    // The parser would keep a carriage return within a multi-line string, where a shell takes it for part of a word.
    return parse(text.replaceAll("\r\n", "\n"));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const reason = error.message.replace(/^Invalid TOML document: /, "").split("\n")[0];
    const pasted = /[^\S\t\r \uFEFF]|\u200b/.test(text.split("\n")[error.line - 1] ?? "");
    throw new UserError(
      `${name}:${error.line}: this is not valid TOML (${reason}).`,
      pasted
        ? "The line holds a no-break or invisible space, as pasted text often does. Type it again."
        : 'Write each setting once, as key = "text" in straight quotes, key = 3, key = true or key = ["a", "b"].',
    );
  }
}

export function tryToml(text: string): Table | undefined {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

/** The keys that lead through tables of one key each, as a single statement makes them: `a.b = 1` gives a, b. */
function keyPathOf(value: unknown): string[] {
  const [entry, other] = isTable(value) ? Object.entries(value) : [];
  return entry && !other ? [entry[0].toLowerCase(), ...keyPathOf(entry[1])] : [];
}

/** The parser keeps no positions, so this finds them: a statement is the fewest lines that parse by themselves. */
export function statementsOf(lines: string[]): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  for (let start = 0, end = 1; end <= lines.length; end++) {
    const text = `${lines.slice(start, end).join("\n")}\n`;
    const parsed = tryToml(text);
    if (!parsed) continue;
    const keys = keyPathOf(parsed);
    const heading = text.trimStart().startsWith("[");
    if (heading) table = keys;
    if (keys.length > 0) statements.push({ path: heading ? keys : [...table, ...keys], heading, start, end });
    start = end;
  }
  return statements;
}

/** The number of the line that comes closest to setting the key at this path. */
export function lineOf(text: string, path: string[]): number {
  // A quoted "a.b" counts as the key b of the table a.
  const splitKeys = (keys: string[]): string[] => keys.flatMap((key) => key.toLowerCase().split("."));
  const wanted = splitKeys(path);
  const matchingDepth = (statement: Statement): number => {
    const written = splitKeys(statement.path);
    const differs = wanted.findIndex((key, index) => key !== written[index]);
    return differs === -1 ? wanted.length : differs;
  };
  const [closest] = statementsOf(text.split(/\r?\n/)).toSorted((a, b) => matchingDepth(b) - matchingDepth(a));
  return (closest?.start ?? 0) + 1;
}
