/** A part of someone else's Markdown file that Ralph keeps up to date. */
import { Lines } from "./lines.ts";
import { newlineOf } from "../../../text/parse.ts";
import { MalformedFile } from "./plan.ts";

const START = "<!-- ralph:prds:start -->";
const END = "<!-- ralph:prds:end -->";
const MARKER = /^\uFEFF?(<!-- ralph:prds:(?:start|end) -->)(?=[ \t]*$)/gm;

export const hasSection = (text: string): boolean => text.search(MARKER) >= 0;

/** The text with `content` between Ralph's markers, which are added at its end if it has none. */
export function withSection(text: string, content: string): string {
  const newline = newlineOf(text);
  const fit = (lines: string): string => lines.replaceAll("\n", newline);
  const [start, end, surplus] = text.matchAll(MARKER);
  if (!start) {
    const gap = !text.trim() ? "" : text.endsWith(newline) ? "\n" : "\n\n";
    return text + fit(`${gap}${START}\n\n${content}\n\n${END}\n`);
  }
  if (start[1] !== START || end?.[1] !== END || surplus) {
    const fix = `Keep one ${START} with one ${END} below it, or remove them all.`;
    throw new MalformedFile(new Lines(text).at((surplus ?? start).index), "Ralph's markers do not make one pair.", fix);
  }
  return text.slice(0, start.index + start[0].length) + fit(`\n\n${content}\n\n`) + text.slice(end.index);
}
