const gap = (omitted: number): string => `[… ${omitted} characters left out …]`;
const GAP_ROOM = gap(Number.MAX_SAFE_INTEGER).length + 2;

/** Shortens the text to `limit` characters. The middle is cut, since a log's start and end tell the most. */
export function bound(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const kept = Math.max(0, limit - GAP_ROOM);
  const start = Math.ceil(kept / 2);
  const end = text.length - (kept - start);
  return `${text.slice(0, start)}\n${gap(end - start)}\n${text.slice(end)}`.replace(/\p{Surrogate}/gu, "");
}

/** The text on one line of at most `limit` characters. */
export function oneLine(text: string, limit: number): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length <= limit ? line : `${line.slice(0, limit - 1).replace(/\p{Surrogate}$/u, "")}…`;
}

/** The length to cut texts to, so that they fit `limit` together. Short ones stay whole, and long ones split the rest. */
export function equalShare(texts: readonly string[], limit: number): number {
  let [room, share] = [limit, limit];
  const lengths = texts.map((text) => text.length).sort((a, b) => a - b);
  for (const [index, length] of lengths.entries()) {
    share = Math.floor(room / (texts.length - index));
    if (length > share) break;
    room -= length;
  }
  return share;
}

/** The first `limit` items, followed by "and 3 more" if there are others. */
export const firstFew = (items: readonly string[], limit: number): string[] =>
  items.length > limit ? [...items.slice(0, limit), `and ${items.length - limit} more`] : [...items];
