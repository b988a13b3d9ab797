/** The History section of a Markdown PRD. */
import type { Edit } from "jsonc-parser";
import { oneLine } from "../../../text/bound.ts";
import { inertMarkdown, fromInertMarkdown } from "../../../text/inert.ts";
import { withLineFeeds } from "../../../text/parse.ts";
import { Lines } from "./lines.ts";
import { type Heading, scanMarkdown, splitFrontMatter } from "./markdown.ts";
import { fold } from "../../../text/names.ts";

export interface HistoryEntry {
  at: number;
  /** The task's id, or the PRD's. */
  subject: string;
  outcome: string;
  text: string;
}

export const FAILED = "Failed:";

function findHistory(text: string): { section?: Heading; entries: Heading[]; lines: Lines } {
  const { markdown } = splitFrontMatter(text);
  const { headings } = scanMarkdown(markdown);
  const section = headings.findLast(({ text, level }) => level <= 2 && fold(text) === "history");
  const entries = headings.filter(({ under, level }) => under === section && level - 1 === section?.level);
  return { section, entries, lines: new Lines(markdown) };
}

/** Splits a PRD's text below its front matter. `history` is the whole section with its heading, or "". */
export function splitHistory(text: string): { prose: string; history: string; entriesOf: (id: string) => string[] } {
  const { section = { line: Infinity, end: Infinity }, entries, lines } = findHistory(text);
  // The date is removed first, because a numeric id could match a part of it.
  const names = (heading: string, id: string): boolean =>
    ` ${fold(heading).replace(/^[\d-]{10}|[:,()*`]/g, " ")} `.includes(` ${fold(id)} `);
  return {
    prose: withLineFeeds(lines.slice(1, section.line) + lines.slice(section.end)).trim(),
    history: lines.slice(section.line, section.end),
    entriesOf: (id) =>
      entries
        .filter((entry) => names(entry.text, id))
        .map(({ line, end }) => fromInertMarkdown(withLineFeeds(lines.slice(line, end))).trim()),
  };
}

/** The lines that people wrote in an entry. Ralph itself writes only its heading and a quotation. */
export const peoplesNotes = (entry: string): string[] =>
  entry.split("\n").filter((line, index) => index > 0 && line.trim() && !line.startsWith(">"));

/** Whether Ralph wrote the entry about a failed attempt, and nobody has added to it. */
export const isBareFailure = (entry: string): boolean =>
  entry.split("\n", 1).join().includes(` ${FAILED} `) && peoplesNotes(entry).length === 0;

export const dateOf = (at: number): string => new Date(at).toISOString().slice(0, 10);

/** Adds the entries that are not there yet, and the section if there is none. */
export function appendHistory(text: string, entries: readonly HistoryEntry[]): Edit[] {
  const { section, lines } = findHistory(text);
  const present = section ? `${withLineFeeds(lines.slice(section.line, section.end))}\n` : "";
  const added = entries
    .map((entry) => render(entry, (section?.level ?? 1) + 1))
    .filter((entry) => !present.includes(`${entry}\n`));
  if (added.length === 0) return [];
  const before = text.slice(0, lines.start(section?.end ?? Infinity));
  const offset = before.trimEnd().length + before.slice(before.trimEnd().length).search(/[\r\n]|$/);
  return [{ offset, length: 0, content: ["", ...(section ? [] : ["# History"]), ...added].join("\n\n") }];
}

/** The text is written as a quotation, so that it cannot form a heading or leave a code block open. */
function render({ at, subject, outcome, text }: HistoryEntry, level: number): string {
  const time = new Date(at).toISOString().slice(11, 19);
  const heading = `${"#".repeat(level)} ${dateOf(at)} — ${oneLine(inertMarkdown(subject), 100)} ${outcome} (${time} UTC)`;
  const quoted = inertMarkdown(text)
    .trim()
    .replace(/^/gm, "> ")
    .replace(/[ \t]+$/gm, "");
  return text.trim() ? `${heading}\n\n${quoted}` : heading;
}
