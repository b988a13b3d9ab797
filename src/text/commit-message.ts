/** Lays out commit messages as git's users, and tools such as commitlint, expect them. */
import wrapAnsi from "wrap-ansi";
import { bound, oneLine } from "./bound.ts";
import { inertText } from "./inert.ts";

const WIDTH = 72;
const SUBJECT_LIMIT = 240;
export const COMMIT_BODY_LIMIT = 4000;

const FENCE = /^\s*(```|~~~)/;
const LIST_MARK = /^\s*(?:[-*+]|\d+[.)]) +/;
const LABEL = /^[A-Z][\w -]{0,20}: /;
/** Code, tables, headings and trailers such as `Co-authored-by` lose their meaning when they are wrapped. */
const VERBATIM = /^(?: {4}|\t|\||#+ |[A-Za-z]+(?:-[A-Za-z]+)+: |$)/;
const TRAILER = /^(?:[\w-]+|BREAKING CHANGE): \S/;

/** Splits a body into paragraphs and list items, and the lines between them that must stay as they are. */
function blocksOf(body: string): { lines: string[]; wraps: boolean }[] {
  const blocks: { lines: string[]; wraps: boolean }[] = [];
  let inCode = false;
  for (const line of body.split("\n").map((each) => each.trimEnd())) {
    const isFence = FENCE.test(line);
    if (isFence) inCode = !inCode;
    const wraps = !inCode && !isFence && (LIST_MARK.test(line) || !VERBATIM.test(line));
    const last = blocks.at(-1);
    if (wraps && last?.wraps && !LIST_MARK.test(line) && !LABEL.test(line)) last.lines.push(line);
    else blocks.push({ lines: [line], wraps });
  }
  return blocks;
}

/** Fills each paragraph that has too long a line. A long word, such as an address, is never broken. */
export function wrapBody(body: string): string {
  const wrapped = blocksOf(body).flatMap(({ lines, wraps }) => {
    if (!wraps || lines.every((line) => line.length <= WIDTH)) return lines;
    const [mark = ""] = LIST_MARK.exec(lines[0] ?? "") ?? [];
    const words = oneLine(lines.join(" ").slice(mark.length), Infinity);
    const filled = wrapAnsi(words, WIDTH - mark.length).split("\n");
    return filled.map((line, index) => (index === 0 ? mark : " ".repeat(mark.length)) + line);
  });
  return wrapped.join("\n");
}

/** A message that closes no issue and mentions nobody. */
export function commitMessage(subject: string, body: string): string {
  // Escaping makes lines longer, and wrapping can bring a trailer's name to the start of a line, so it is done twice.
  const wrapped = wrapBody(inertText(bound(body, COMMIT_BODY_LIMIT)));
  return inertText(`${oneLine(subject, SUBJECT_LIMIT)}\n\n${wrapped}`.trim());
}

export function splitMessage(message: string): { subject: string; body: string } {
  const [subject = "", ...body] = message.split("\n");
  return { subject, body: body.join("\n").trim() };
}

/** Adds the trailers that the message lacks. Git sees only those in the last paragraph. */
export function withTrailers(message: string, trailers: readonly string[]): string {
  const [, ...paragraphs] = message.trimEnd().split("\n\n");
  const last = paragraphs.at(-1)?.split("\n");
  const present = last?.every((line) => TRAILER.test(line)) ? last : [];
  const added = [...new Set(trailers)].filter((trailer) => !present.includes(trailer));
  if (added.length === 0) return message;
  return `${message.trimEnd()}${present.length > 0 ? "\n" : "\n\n"}${added.join("\n")}`;
}
