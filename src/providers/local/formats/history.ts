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

function find(text: string): { section?: Heading; entries: Heading[]; slice: (line: number, end: number) => string } {
  const { markdown } = splitFrontMatter(text);
  const { headings } = scanMarkdown(markdown);
  const lines = new Lines(text);
  const section = headings.findLast(({ text, level }) => level <= 2 && fold(text) === "history");
  const inside = (heading: Heading): boolean =>
    heading.level - 1 === section?.level && heading.line > section.line && heading.line < section.end;
  return {
    section,
    entries: headings.filter(inside),
    slice: (line, end) => markdown.slice(lines.start(line), lines.start(end)),
  };
}

/** The PRD's prose, without its front matter and its History. */
export function withoutHistory(text: string): string {
  const { section, slice } = find(text);
  return withLineFeeds(section ? slice(1, section.line) + slice(section.end, Infinity) : slice(1, Infinity)).trim();
}

/** The whole section with its heading, or "". */
export function historySection(text: string): string {
  const { section, slice } = find(text);
  return section ? slice(section.line, section.end) : "";
}

/** The entries whose heading names the task, oldest first. */
export function historyOf(text: string, id: string): string[] {
  const { entries, slice } = find(text);
  // The date is removed first, because a numeric id could match a part of it.
  const names = (heading: string): boolean =>
    ` ${fold(heading).replace(/^[\d-]{10}|[:,()*`]/g, " ")} `.includes(` ${fold(id)} `);
  return entries
    .filter((entry) => names(entry.text))
    .map(({ line, end }) => fromInertMarkdown(withLineFeeds(slice(line, end))).trim());
}

/** What people wrote in the task's entries. Ralph itself writes only their headings and quotations. */
export const peoplesNotes = (text: string, id: string): string[] =>
  historyOf(text, id).flatMap((entry) =>
    entry
      .split("\n")
      .slice(1)
      .filter((line) => line.trim() && !line.startsWith(">")),
  );

/** Whether Ralph wrote the entry about a failed attempt, and nobody has added to it. */
export function isBareFailure(entry: string): boolean {
  const [heading = "", ...lines] = entry.split("\n");
  return heading.includes(` ${FAILED} `) && lines.every((line) => !line || line.startsWith(">"));
}

export const dateOf = (at: number): string => new Date(at).toISOString().slice(0, 10);

/** Adds the entries that are not there yet, and the section if there is none. */
export function appendHistory(text: string, entries: readonly HistoryEntry[]): Edit[] {
  const { section, slice } = find(text);
  const present = section ? `${withLineFeeds(slice(section.line, section.end))}\n` : "";
  const added = entries
    .map((entry) => render(entry, (section?.level ?? 1) + 1))
    .filter((entry) => !present.includes(`${entry}\n`));
  if (added.length === 0) return [];
  const before = text.slice(0, new Lines(text).start(section?.end ?? Infinity));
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
