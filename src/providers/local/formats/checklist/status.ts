/** Reads and writes the status of one task of a checklist. */
import type { Edit } from "jsonc-parser";
import { oneLine } from "../../../../text/bound.ts";
import type { Box } from "../markdown.ts";
import { blocked, type ItemState, parked } from "../plan.ts";
import { statusOfWord } from "../status-words.ts";
import { plain, type TaskSection } from "./sections.ts";
import { holdInHeading, holdInRemark, saysDone, statusOfMark } from "./wording.ts";

/** A line such as `**Status:** In progress (since May)`. The first group is all that precedes the word. */
const STATUS_LINE = /^([ \t>*_+-]*status[*_]*:[*_ \t]*[^\p{L}\n]*)(\p{L}+(?:[ _-]\p{L}+)?)/imu;

export const isTicked = ({ mark }: Box): boolean => statusOfMark(mark, false) === "done";

export const tick = ({ offset, mark }: Box): Edit => ({ offset, length: mark.length, content: "x" });

/** `text` is the task's part of the file. `namesTask` tells whether a remark is a dependency on another task. */
export function stateOf(
  section: TaskSection,
  text: string,
  isKiro: boolean,
  namesTask: (remark: string) => boolean,
): ItemState {
  const { heading, boxes, groups, above } = section;
  const box = heading ? heading.box : boxes[0];
  const word = statusLine(text);
  if ((box && isTicked(box)) || (boxes.length > 0 && boxes.every(isTicked))) return { status: "done" };
  if (heading && !box && (word?.status === "done" || saysDone(heading.text))) return { status: "done" };

  const hold = (status: string | undefined, why: string, remedy: string): ItemState | undefined =>
    status === "parked" ? parked(why, remedy) : status === "blocked" ? blocked(why, remedy) : undefined;
  const marked = box && (statusOfMark(box.mark, isKiro) ?? "blocked");
  const remark = [section.text, ...groups.map((group) => group.box.text)].map(holdInRemark).find(Boolean);
  const holding = above.findLast((words) => holdInHeading(words) && !namesTask(words));
  const isStarred = box?.starred || groups.some((group) => group.box.starred);
  return (
    hold(holding && holdInHeading(holding), `It is under "${plain(holding ?? "")}".`, "Move it out of that section") ??
    hold(marked, `Its box is marked [${box?.mark}].`, "Give it an empty box") ??
    (isStarred ? parked("A star marks it as optional.", "Remove the star") : undefined) ??
    (/^~~/.test(section.title) ? parked("It is struck out.", "Remove the ~~ around it") : undefined) ??
    (remark && !namesTask(remark.remark)
      ? hold(remark.status, `It says "${oneLine(remark.remark, 60)}".`, "Remove that remark")
      : undefined) ??
    hold(word?.status, `Its status is "${word?.written}".`, "Set its status to todo") ?? { status: "todo" }
  );
}

function statusLine(text: string): { written: string; offset: number; status: ItemState["status"] } | undefined {
  const match = STATUS_LINE.exec(text);
  const [, before = "", words = ""] = match ?? [];
  const written = statusOfWord(words) ? words : words.replace(/[ _-].*/, "");
  const status = statusOfWord(written);
  return match && status ? { written, status, offset: match.index + before.length } : undefined;
}

/** Ticks the task's boxes. A heading without any gets its status line set, or else a ticked box. */
export function markDone({ boxes }: TaskSection, text: string, start: number): Edit[] {
  if (boxes.length > 0) return boxes.filter((box) => !isTicked(box)).map(tick);
  const word = statusLine(text);
  if (word) return [{ offset: start + word.offset, length: word.written.length, content: "Done" }];
  return [{ offset: start + text.trimEnd().length, length: 0, content: "\n\n- [x] Done" }];
}
