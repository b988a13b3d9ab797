import MarkdownIt from "markdown-it";
import { withPlainSpaces } from "./invisible.ts";
import { Lines } from "./lines.ts";
import { tooDeep } from "./plan.ts";
import { statusOfWord } from "./status-words.ts";

/** Lines count from 1, and `end` is the first line after the range. */
export interface LineRange {
  line: number;
  end: number;
}

export interface Heading extends LineRange {
  level: number;
  /** Without its box. */
  text: string;
  /** The box in the heading itself. */
  box?: Box;
  /** The boxes in its section. */
  boxes: Box[];
  /** The heading whose section it is in. */
  under?: Heading;
  /** Where its own text ends: at the next heading or box. */
  introEnd: number;
}

export interface Box extends LineRange {
  /** What stands between the brackets, and where in the file that starts. */
  mark: string;
  offset: number;
  /** Kiro writes `[ ]*` for an optional task. */
  starred: boolean;
  /** Its first paragraph. */
  text: string;
  /** Its number, in a numbered list. */
  listNumber?: string;
  /** The box in whose list item it is nested. */
  parent?: Box;
  /** The nearest heading above it. */
  under?: Heading;
}

export interface MarkdownScan {
  headings: Heading[];
  /** The boxes that start a list item. */
  boxes: Box[];
  /** The lines of the top-level list items that have no box. */
  plainItems: number[];
  /** The lines of the empty boxes in tables and paragraphs. */
  strayBoxes: number[];
}

/** People also write `[~]`, `[/]` and the like, for a task that is begun. */
const MARK = String.raw` {0,3}[xX]? {0,3}|[-~/>!?]|\p{Extended_Pictographic}\uFE0F?|✓`;
const KNOWN_MARK = new RegExp(`^(${MARK})$`, "u");
const BOX = /^\[([^[\]\n]{0,15})\](?![([:])( ?\\?\*(?=[\s\d]))?\s*(\S[^]*)/u;
/** At the heading's start, after its number, or at its end. */
const HEADING_BOX = new RegExp(
  String.raw`(?:(?<=^(?:\S+ ){0,2}\**)|(?=\[.{1,3}\]$))(?<!\x60.*)\[(?!\])(${MARK})\](?=\s|$)`,
  "u",
);
const NESTING_LIMIT = 100;
/** A paragraph above a line of dashes is a heading too, and may be very long. */
const HEADING_LIMIT = 500;

const markdown = new MarkdownIt({ html: true }).disable("inline");

export const contains = (outer: LineRange, line: number): boolean => outer.line <= line && line < outer.end;

/** The headings and task boxes that a reader sees: none from code blocks, comments or quotations. */
export function scanMarkdown(written: string): MarkdownScan {
  const text = withPlainSpaces(written);
  const tokens = markdown.parse(text, {});
  const lines = new Lines(text);
  const offsetOf = (mark: string, line: number): number => text.indexOf(`[${mark}]`, lines.start(line)) + 1;
  const scan: MarkdownScan = { headings: [], boxes: [], plainItems: [], strayBoxes: [] };
  const openHeadings: Heading[] = [];
  const openBoxes: Box[] = [];
  const endIntro = (line: number): void => {
    const heading = scan.headings.at(-1);
    if (heading) heading.introEnd = Math.min(heading.introEnd, line);
  };
  let quoted = 0;
  let line = 1;
  for (const [index, { type, tag, map, level, nesting, info, content }] of tokens.entries()) {
    line = map ? map[0] + 1 : line;
    // Beyond its limit, markdown-it silently drops text.
    if (level >= NESTING_LIMIT - 1) throw tooDeep(line);
    if (tag === "blockquote") quoted += nesting;
    if (quoted > 0) continue;

    if (type === "heading_open" && level === 0) {
      const words = (tokens[index + 1]?.content ?? "").slice(0, HEADING_LIMIT);
      const mark = HEADING_BOX.exec(words)?.[1];
      const depth = Number(tag.slice(1));
      const heading: Heading = { level: depth, text: words, line, end: Infinity, introEnd: Infinity, boxes: [] };
      if (mark) {
        heading.text = words.replace(HEADING_BOX, "").trim();
        heading.box = { mark, offset: offsetOf(mark, line), starred: false, text: heading.text, line, end: line + 1 };
      }
      while ((openHeadings.at(-1)?.level ?? 0) >= heading.level) Object.assign(openHeadings.pop() ?? {}, { end: line });
      heading.under = openHeadings.at(-1);
      endIntro(line);
      openHeadings.push(heading);
      scan.headings.push(heading);
    } else if (type === "list_item_open" && map && tokens[index + 1]?.type === "paragraph_open") {
      const paragraph = tokens[index + 2];
      const start = (paragraph?.map?.[0] ?? 0) + 1;
      const [, mark, star, words = ""] = BOX.exec(paragraph?.content ?? "") ?? [];
      if (mark === undefined || !isMark(mark, scan.boxes.at(-1)?.end === line)) {
        if (level === 1) scan.plainItems.push(line);
        continue;
      }
      while (openBoxes.length > 0 && (openBoxes.at(-1)?.end ?? 0) <= line) openBoxes.pop();
      const place = { line: start, end: map[1] + 1, parent: openBoxes.at(-1), under: openHeadings.at(-1) };
      const brackets = { mark, offset: offsetOf(mark, start), starred: star !== undefined };
      const box = { ...place, ...brackets, text: words, listNumber: info || undefined };
      endIntro(line);
      for (const heading of openHeadings) heading.boxes.push(box);
      openBoxes.push(box);
      scan.boxes.push(box);
    } else if (
      type === "inline" &&
      (tokens[index - 1]?.tag === "td" || (level === 1 && tokens[index - 1]?.tag === "p"))
    ) {
      if (/^(- )?(\[ \]|☐)/m.test(content)) scan.strayBoxes.push(line);
    }
  }
  return scan;
}

/** Any one letter or sign counts right after another box. Elsewhere it may be a tag, as in `- [P] means parallel`. */
const isMark = (mark: string, followsBox: boolean): boolean =>
  KNOWN_MARK.test(mark) || statusOfWord(mark) !== undefined || (followsBox && /^\D$/u.test(mark));

/**
 * Splits a file so that lines and offsets in both parts are the file's own: `yaml` keeps its opening `---`, and
 * `markdown` has spaces in place of the front matter.
 */
export function splitFrontMatter(text: string): { yaml?: string; markdown: string } {
  // Without the m flag, for which U+2028 within a value would start a line.
  const match = /^((?:\s*\n)?---[ \t]*\r?\n[^]*?)(?<=\n)(?:---|\.\.\.)[ \t]*(?=[\r\n]|$)/.exec(text);
  if (!match) return { markdown: text };
  return { yaml: match[1], markdown: match[0].replace(/[^\r\n]/g, " ") + text.slice(match[0].length) };
}
