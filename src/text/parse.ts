export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, "\n");

/** The line ending that a text has. */
export const newlineOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? "\n";

/** Returns undefined for text that is not JSON, such as a line that a crash cut off. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** An object of parsed JSON, or a table of parsed TOML. */
export type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
