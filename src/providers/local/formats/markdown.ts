import MarkdownIt from "markdown-it";

/** Lines count from 1, and `end` is the first line after it. */
export interface Heading {
  level: number;
  text: string;
  line: number;
  end: number;
}

export interface Box {
  ticked: boolean;
  /** `[-]`, which some write for "cancelled" and some for "begun". */
  struck: boolean;
  /** Its first paragraph. */
  text: string;
  line: number;
  end: number;
  /** It is inside another box's list item. */
  nested: boolean;
}

/** People also write `[~]`, `[/]` and the like, for a task that is begun. */
const BOX = /^\[( {0,3}[xX]? {0,3}|[-~/>!?✓✔✅]\uFE0F?)\](?![([:])\s*(\S[^]*)/u;
const TICK = /[x✓✔✅]/iu;

const markdown = new MarkdownIt({ html: true }).disable("inline");

/** The headings and task boxes that a reader sees: none from code blocks, comments or quotations. */
export function scanMarkdown(text: string): { headings: Heading[]; boxes: Box[] } {
  // Text that is copied from a web page has no-break spaces where its writer sees plain ones.
  const tokens = markdown.parse(text.replaceAll("\u00a0", " "), {});
  const headings: Heading[] = [];
  const boxes: Box[] = [];
  const unclosed: Heading[] = [];
  let quoted = 0;
  let outerEnd = 0;
  for (const [index, { type, tag, map, level, nesting }] of tokens.entries()) {
    if (tag === "blockquote") quoted += nesting;
    if (!map || quoted > 0) continue;
    const line = map[0] + 1;
    if (type === "heading_open" && level === 0) {
      const heading = { level: Number(tag.slice(1)), text: tokens[index + 1]?.content ?? "", line, end: Infinity };
      for (const outer of unclosed.splice(0)) {
        if (outer.level < heading.level) unclosed.push(outer);
        else outer.end = line;
      }
      unclosed.push(heading);
      headings.push(heading);
    }
    const paragraph = type === "list_item_open" && tokens[index + 1]?.type === "paragraph_open" && tokens[index + 2];
    const box = paragraph && BOX.exec(paragraph.content);
    if (!box) continue;
    const [, mark = "", words = ""] = box;
    const end = map[1] + 1;
    boxes.push({
      ticked: TICK.test(mark),
      struck: mark === "-",
      text: words,
      line: (paragraph.map?.[0] ?? 0) + 1,
      end,
      nested: line < outerEnd,
    });
    outerEnd = Math.max(outerEnd, end);
  }
  return { headings, boxes };
}

/**
 * The front matter with its opening line, which YAML reads as the start of a document, and the text with the front
 * matter blanked out. So lines and offsets in either are the file's own.
 */
export function splitFrontMatter(text: string): { yaml?: string; markdown: string } {
  // Without the m flag, for which U+2028 within a value would start a line.
  const match = /^((?:\s*\n)?---[ \t]*\r?\n[^]*?)(?<=\n)(?:---|\.\.\.)[ \t]*(?=[\r\n]|$)/.exec(text);
  if (!match) return { markdown: text };
  return { yaml: match[1], markdown: match[0].replace(/[^\r\n]/g, " ") + text.slice(match[0].length) };
}
