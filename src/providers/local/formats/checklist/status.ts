/** Reads and writes the status of one task of a checklist. */
import type { Edit } from "jsonc-parser";
import { oneLine } from "../../../../text/bound.ts";
import { withLineFeeds } from "../../../../text/parse.ts";
import { withPlainSpaces } from "../invisible.ts";
import type { Box } from "../markdown.ts";
import { held, type ItemState, type ItemStatus } from "../plan.ts";
import { holdInNote, statusOfWord } from "../status-words.ts";
import { normalize } from "./dependencies.ts";
import type { TaskSection } from "./task-section.ts";
import { holdInRemark, holdUnder, saysDone, startsWithCheckMark, statusOfMark } from "./keywords.ts";

/** A line such as `**Status:** In progress (since May)`. The first group is all that precedes the word. */
const STATUS_LINE = /^([ \t>*_+-]*(?:Status|STATUS)[*_]*:[^\p{L}\d\n]*)(\p{L}+(?:[ _-]\p{L}+)?)/mu;

export const isTicked = ({ mark }: Box): boolean => statusOfMark(mark, false) === "done";

export const tick = ({ offset, mark }: Box): Edit => ({ offset, length: mark.length, content: "x" });

/** What the rest of the file contributes to a task's status. */
interface Surroundings {
  isKiro: boolean;
  /** Tells whether a remark such as "blocked by T003" is a dependency on another task, and so no hold. */
  namesTask: (remark: string) => boolean;
  /** The headings that mean "not now" only in this file. */
  later: readonly string[];
  /** The text of each numbered box that the task is a part of. */
  groupTexts: readonly string[];
  /** The text between each heading above the task and that heading's first box. */
  introductions: readonly string[];
}

/** `text` is the task's part of the file. */
export function stateOf(section: TaskSection, text: string, surroundings: Surroundings): ItemState {
  if (isDone(section, text)) return { status: "done" };
  return (
    holdFromAbove(section, surroundings) ??
    holdFromBox(section, surroundings) ??
    holdFromWords(section, text, surroundings) ??
    holdFromNotes(text, surroundings) ?? { status: "todo" }
  );
}

const ownBox = ({ heading, boxes }: TaskSection): Box | undefined => (heading ? heading.box : boxes[0]);

function isDone(section: TaskSection, text: string): boolean {
  const { boxes, above } = section;
  const box = ownBox(section);
  if (box) return isTicked(box);
  if (statusLine(text)?.status === "done" || saysDone(section.text)) return true;
  if (boxes.length > 0) return boxes.every(isTicked);
  return startsWithCheckMark(section.text) || above.some(saysDone);
}

function holdFromAbove({ above }: TaskSection, { namesTask, later }: Surroundings): ItemState | undefined {
  const heading = above.findLast((words) => holdUnder(words, later, "section") && !namesTask(words));
  return heading ? holdUnder(heading, later, "section") : undefined;
}

function holdFromBox(section: TaskSection, { isKiro }: Surroundings): ItemState | undefined {
  const box = ownBox(section);
  if (!box) return undefined;
  if (box.starred || section.groups.some((group) => group.box.starred))
    return held("parked", "A star marks it as optional.", "Remove the star");
  return held(statusOfMark(box.mark, isKiro) ?? "blocked", `Its box is marked [${box.mark}].`, "Give it an empty box");
}

function holdFromWords(section: TaskSection, text: string, { namesTask }: Surroundings): ItemState | undefined {
  if (section.title.startsWith("~~")) return held("parked", "It is struck out.", "Remove the ~~ around it");
  // Some plans put a check mark before every heading as a bullet, and others only before finished ones.
  if (section.heading && startsWithCheckMark(section.text)) {
    return held(
      "blocked",
      "Its heading has a check mark, and its boxes are not ticked.",
      "Tick them, or remove the mark,",
    );
  }
  if (!section.heading && saysDone(section.title)) {
    return held("blocked", "Its text says that it is done, and its box is not ticked.", "Tick it, or reword it,");
  }
  const found = [section.text, ...section.groups.map(({ box }) => box.text)].map(holdInRemark).find(Boolean);
  if (found && !namesTask(found.remark))
    return held(found.status, `It says "${oneLine(found.remark, 60)}".`, "Remove that remark");
  const word = statusLine(text);
  return word && held(word.status, `Its status is "${word.written}".`, "Set its status to todo");
}

/** A line such as `- Blocked: no permit` below the task, below its group, or below a heading above it. */
function holdFromNotes(text: string, { groupTexts, introductions, namesTask }: Surroundings): ItemState | undefined {
  const linesBelow = (part: string): string[] => normalize(withLineFeeds(part)).split("\n").slice(1);
  // A line that starts in lower case and is no field continues a wrapped sentence.
  const own = [text, ...groupTexts].flatMap(linesBelow).filter((line) => !/^\s*\p{Ll}[^:]*$/u.test(line));
  // Below a heading, a list item or a label speaks only of itself and its own list.
  const shared = introductions.flatMap(linesBelow).filter((line) => /^[^\s+-].*: *\S/.test(line));
  // `addDependencies` reads a field "Blocked by:", whose value may also be a task's title.
  const note = [...own, ...shared].find(
    (line) => holdInNote(line) && !/blocked (by|on):/i.test(line) && !namesTask(line),
  );
  return note
    ? held(holdInNote(note), `It has the note "${oneLine(note.replace(/^[\s>+-]+/, ""), 60)}".`, "Remove that note")
    : undefined;
}

function statusLine(text: string): { written: string; offset: number; status: ItemStatus } | undefined {
  const match = STATUS_LINE.exec(
    withPlainSpaces(text)
      .split(/```|~~~/, 1)
      .join(),
  );
  const [, before = "", words = ""] = match ?? [];
  const written = statusOfWord(words) ? words : words.replace(/[ _-].*/, "");
  const status = statusOfWord(written);
  return match && status ? { written, status, offset: match.index + before.length } : undefined;
}

/** Ticks the task's boxes. A heading without any gets its status line set, or else a ticked box. `text` begins at `start`. */
export function markDone({ boxes }: TaskSection, text: string, start: number): Edit[] {
  if (boxes.length > 0) return boxes.filter((box) => !isTicked(box)).map(tick);
  const word = statusLine(text);
  if (word) return [{ offset: start + word.offset, length: word.written.length, content: "Done" }];
  return [{ offset: start + text.trimEnd().length, length: 0, content: "\n\n- [x] Done" }];
}

/** The reverse of `markDone`, for a task whose work was reverted. The groups that hold it are unfinished again too. */
export function markUndone({ boxes, groups }: TaskSection, text: string, start: number): Edit[] | undefined {
  const ticked = [...boxes, ...groups.map(({ box }) => box)].filter(isTicked);
  const cleared = ticked.map(({ offset, mark }) => ({ offset, length: mark.length, content: " " }));
  const word = statusLine(text);
  if (word?.status === "done")
    cleared.push({ offset: start + word.offset, length: word.written.length, content: "Todo" });
  return cleared.length > 0 ? cleared : undefined;
}
