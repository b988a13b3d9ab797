/** A task's story as lines: in full, or on about one screen. */
import { joined, TASK_STATE_LABELS } from "../../journal/wording.ts";
import { printable } from "../../text/inert.ts";
import { count } from "../../text/units.ts";
import { readDiff } from "../diff.ts";
import { type Body, isTurningPoint } from "../event-text.ts";
import {
  type Chapter,
  chapterTitle,
  describeEffort,
  describeLater,
  describeOldTitle,
  entriesOfType,
  latestDiff,
  repeatsQuestion,
  type StoryEntry,
  type StoryItem,
  type TaskStory,
} from "../story.ts";
import { actionLines, eventLine, margin } from "./event-lines.ts";
import { block, inline, inlineEach, isolated, type Paint, questionLines } from "./style.ts";

/** The most lines of entries. The heading is not counted, since it holds the question, which is never cut. */
const SCREEN = 36;
const LONGEST_EXCERPT = 6;
const FILES_LISTED = 6;
const LONGEST_PATCH = 8;
const LINE_LENGTH = 200;

const FAILURE = /error|fail|assert|not ok|✖|✗/i;

export const fullStory = (story: TaskStory, paint: Paint): string[] => [
  ...heading(story, paint),
  ...story.chapters.flatMap((chapter) => [
    ...chapterHeading(chapter, paint),
    ...chapter.entries.flatMap((entry) => fullItemLines(entry, paint)),
  ]),
];

export function fullItemLines(item: StoryItem, paint: Paint): string[] {
  if ("action" in item) return actionLines(item.action, undefined, paint);
  const { body } = item.event;
  return [
    eventLine(item.at, undefined, item.event, paint),
    ...(body?.text ? block(body.text, margin(paint)) : []),
    ...item.actions.flatMap((action) => actionLines(action, undefined, paint)),
  ];
}

/** A story that is too long first gets shorter excerpts, and then loses its earliest entries. */
export function shortStory(story: TaskStory, paint: Paint): string[] {
  const outdatedEvidence = new Set(entriesOfType("evidence", story.chapters).slice(0, -1));
  const entriesWith = (size: number): string[][] =>
    story.chapters
      .flatMap((chapter) => [
        chapterHeading(chapter, paint),
        ...chapter.entries
          .filter((entry) => !outdatedEvidence.has(entry))
          .map((entry) => shortItemLines(entry, paint, repeatsQuestion(entry, story) ? 0 : size)),
      ])
      .filter((lines) => lines.length > 0);
  const fits = (entries: string[][]): boolean => entries.flat().length <= SCREEN;

  const entries = [LONGEST_EXCERPT, 3].map(entriesWith).find(fits) ?? entriesWith(2);
  const first = entries.findLastIndex((_, index) => !fits(entries.slice(index))) + 1;
  const start = Math.min(first, entries.length - 1);
  return [
    ...heading(story, paint),
    ...changeLines(story, paint),
    ...(start > 0 ? ["", paint("dim", "[… earlier entries are left out …]")] : []),
    ...entries.slice(start).flat(),
    ...(entries.length > 0 ? ["", paint("dim", "Add --full for every prompt, transcript and diff.")] : []),
  ];
}

/** `size` is the most lines of the entry's body to show. */
export function shortItemLines(item: StoryItem, paint: Paint, size = LONGEST_EXCERPT): string[] {
  if ("action" in item || isRoutine(item)) return [];
  const { at, event } = item;
  const lines = event.body && size > 0 && isTurningPoint(event) ? excerpt(event.body, size) : [];
  return [eventLine(at, undefined, event, paint), ...lines.map((line) => (margin(paint) + line).trimEnd())];
}

const isRoutine = ({ type, event }: StoryEntry): boolean =>
  !isTurningPoint(event) && (event.level === "debug" || type === "call-ended" || event.headline === "Waiting");

function excerpt({ text, kind }: Body, size: number): string[] {
  if (kind === "question") return block(text, "");
  const lines = printable(text)
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => inline(line, kind === "log" ? LINE_LENGTH : 2 * LINE_LENGTH));
  if (lines.length <= size) return lines;
  // A log's first line names the command, and its cause is usually further down.
  const failure = lines.findIndex((line, index) => index > 0 && FAILURE.test(line));
  const start = kind === "log" ? Math.min(failure === -1 ? Infinity : failure, lines.length - size) : 0;
  const shown = lines.slice(start, start + size);
  return shown.with(-1, `${shown.at(-1)} [… ${count(lines.length - size, "more line")}]`);
}

function heading(story: TaskStory, paint: Paint): string[] {
  const { key, view, later, underOldTitle } = story;
  if (!view) return [paint("bold", inline(key))];
  const facts = [
    inline(joined(TASK_STATE_LABELS[view.state], view.why)),
    ...questionLines(view.question),
    ...inlineEach(
      later ? describeLater(later) : view.next && `Next: ${view.next}`,
      underOldTitle && `${describeOldTitle(underOldTitle)} For its story, add --run ${underOldTitle.run}`,
      ...(view.omissions ?? []),
      !later && view.branch && view.state !== "done" && `Its unmerged work is on ${view.branch}.`,
      joined(view.url, view.changeUrl),
      describeEffort(story),
    ),
  ];
  const title = `${paint("cyan", isolated(view.name))} ${paint("bold", isolated(view.title))}`;
  return [title, ...facts.map((fact) => `  ${fact}`)];
}

/** The changed files, and the changed lines too if they are few. */
function changeLines(story: TaskStory, paint: Paint): string[] {
  const { files, lines } = readDiff(latestDiff(story));
  if (files.length === 0) return [];
  const edits = lines.filter(({ kind }) => kind === "added" || kind === "removed");
  const patch = files.length === 1 && edits.length <= LONGEST_PATCH ? edits : [];
  return [
    "",
    paint("bold", `Changed ${count(files.length, "file")}`),
    ...files.slice(0, FILES_LISTED).map((file) => `  ${inline(file)}`),
    ...(files.length > FILES_LISTED ? [paint("dim", `  and ${files.length - FILES_LISTED} more`)] : []),
    ...patch.map(({ kind, text }) => `  │ ${paint(kind === "added" ? "green" : "red", inline(text, LINE_LENGTH))}`),
  ];
}

const chapterHeading = (chapter: Chapter, paint: Paint): string[] => [
  "",
  paint("bold", chapterTitle(chapter)) + paint("dim", ` · ${chapter.run}`),
];
