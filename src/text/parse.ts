export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, "\n");

/** Undefined for text that is no JSON, such as a line that a crash cut off. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
