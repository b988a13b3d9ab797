/** Decides which of a Markdown file's headings and boxes are its tasks. */
import { oneLine } from "../../../../text/bound.ts";
import { type Box, contains, type Heading, type LineRange, type MarkdownScan } from "../markdown.ts";
import type { Skipped } from "../plan.ts";
import { idsOf, leadingId } from "./ids.ts";
import { listsChecks, listsCriteria, listsWork } from "./wording.ts";

const TASK_HEADING =
  /^[^\p{L}\d]*(?:(?:task|story)\s+#?(\d+(?:\.\d+)*)|(?!prd-)([a-z]+-\d+))[*_\s]*[:.–—-][*_]*\s+(.+)/iu;
/** Requirements, decisions and risks are numbered like tasks. */
const NOT_A_TASK = /^(adr|dec|n?fr|req|risk|ac|sc)-/i;
/** Such a heading is a task if its only boxes are criteria. */
const PART_HEADING =
  /^[^\p{L}\d]*(?:task|feature|step|phase|stage|milestone|epic|(?:user )?story)\s+([\w.-]*\d\w*)\W+(.+)/iu;
const PLACEHOLDER = /^\W*(none|n\/a|nothing|tbd|empty|no \w+)( (yet|currently|remaining|so far))?(\W*$|\s+[-–—(])/i;
const LABEL = /^\s*(?:[-*+] +)?(?!\[)(\*\*[^*]{1,60}\*\*:?|[^:]{1,60}[:：]\**)\s*$/;
export const TITLE_LIMIT = 200;

/** A task's place in the file. */
export interface TaskSection extends LineRange {
  /** The id that the file gives it. */
  id?: string;
  title: string;
  /** A box's first paragraph, or a heading's text. */
  text: string;
  /** Set if the task is a heading. */
  heading?: Heading;
  /** The boxes to tick. A task that is a box has only that one. */
  boxes: Box[];
  /** The headings above it, and the label of its list, outermost first. */
  above: string[];
  /** The numbered boxes that it is a part of, as `2.1` is of `2.`. */
  groups: TaskGroup[];
}

export interface TaskGroup extends LineRange {
  id: string;
  box: Box;
}

/** The file's `title` says nothing about single tasks, so it does not count as a heading above them. */
export function findTasks(
  scan: MarkdownScan,
  title: Heading | undefined,
  lines: readonly string[],
): { sections: TaskSection[]; skipped: Skipped[] } {
  const labels = labelsOf(lines);
  const above = (line: number): string[] => [
    ...scan.headings
      .filter((heading) => heading !== title && heading.line < line && line < heading.end)
      .map(({ text }) => text),
    ...(labels.get(line) ?? []),
  ];
  const headed = headingTasks(scan, above);
  const taken = new Set(headed.flatMap(({ boxes }) => boxes));
  const loose = scan.boxes.filter((box) => !taken.has(box));
  const { tasks, groups } = boxTasks(loose, above);

  const hasIds = [...headed, ...tasks].some(({ id }) => id);
  const specKitParts = new Set(tasks.filter(({ id = "" }) => /^T\d{3}/.test(id)).map(({ above }) => above[0]));
  function whyNoTask({ id, text, above }: TaskSection): string | undefined {
    if (PLACEHOLDER.test(text)) return "with no work in the text";
    // spec-kit gives every task an id, and ends its file with lists that check the plan itself.
    if (specKitParts.size > 0)
      return id || specKitParts.has(above[0]) ? undefined : "without a task id, outside the phases";
    const check = above.findLast(listsCriteria) ?? (hasIds && !id ? above.findLast(listsChecks) : undefined);
    return check && `for checking the work, under "${plain(check)}"`;
  }
  const skipped = groups.map(({ line }) => ({ line, what: "box", why: "for grouping numbered tasks" }));
  const work: TaskSection[] = [];
  for (const task of tasks) {
    const why = whyNoTask(task);
    if (why) skipped.push({ line: task.line, what: "box", why });
    else work.push(task);
  }
  const sections = [...headed, ...work].sort((a, b) => a.line - b.line);
  return { sections, skipped: [...skipped, ...withoutBoxes(scan, sections)] };
}

export const plain = (heading: string): string => oneLine(heading.replace(/\*|[:：]\**$/g, ""), 60);

/** For each list item, a line such as `**Acceptance criteria:**` that introduces its list. */
function labelsOf(lines: readonly string[]): Map<number, string[]> {
  const labels = new Map<number, string[]>();
  let label: { text: string; indent: number; isItem: boolean } | undefined;
  for (const [index, line] of lines.entries()) {
    const indent = line.search(/\S/);
    if (indent < 0) continue;
    const isItem = /^\s*([-*+]|\d+[.)])\s/.test(line);
    const isUnder = label && (indent > label.indent || (indent === label.indent && isItem && !label.isItem));
    const text = isUnder || line.startsWith("#") ? undefined : LABEL.exec(line)?.[1];
    if (!isUnder) label = text ? { text, indent, isItem } : undefined;
    else if (label) labels.set(index + 1, [label.text]);
  }
  return labels;
}

function headingTasks({ headings, boxes }: MarkdownScan, above: (line: number) => string[]): TaskSection[] {
  const named = headings.flatMap((heading): TaskSection[] => {
    const { text, line, end, box } = heading;
    const inside = boxes.filter((other) => contains(heading, other.line));
    const depth = above(line).length;
    const onlyCriteria = inside.every((other) => above(other.line).slice(depth).some(listsCriteria));
    const section = (id: string | undefined, title: string): TaskSection[] => {
      const place = { line, end, above: above(line), groups: [] };
      const own = box ? [box, ...inside] : inside;
      return [{ ...place, id, title: oneLine(title.replace(/\*+$/, ""), TITLE_LIMIT), text, heading, boxes: own }];
    };
    const [, number, code, title] = TASK_HEADING.exec(text) ?? [];
    if (title && !(NOT_A_TASK.test(code ?? "") && inside.length === 0)) return section(number ?? code, title);
    if (box && onlyCriteria) return section(leadingId(text)?.id, leadingId(text)?.title ?? text);
    if (inside.length === 0 || !onlyCriteria || listsCriteria(text)) return [];
    const [, id, words] = PART_HEADING.exec(text) ?? [];
    return words ? section(id, words) : [];
  });
  // A task heading over other task headings only groups them.
  return named.filter(({ end }, index) => (named[index + 1]?.line ?? Infinity) >= end);
}

function boxTasks(boxes: Box[], above: (line: number) => string[]): { tasks: TaskSection[]; groups: TaskGroup[] } {
  const topLevel = boxes.filter(({ parent }) => !parent);
  const ids = idsOf(boxes.filter(({ parent, text }) => !parent || /^\W*\d+\.\d/.test(text)));
  const numbers = new Set(topLevel.flatMap(({ listNumber }) => listNumber ?? []));
  const isListNumbered = ids.size === 0 && numbers.size === topLevel.filter(({ listNumber }) => listNumber).length;

  const sections: TaskSection[] = [];
  const groups = new Set<TaskGroup>();
  let open: TaskGroup[] = [];
  for (const box of boxes) {
    const { text, line, end, parent } = box;
    const { id = isListNumbered ? box.listNumber : undefined, title = text } = ids.get(box) ?? {};
    const outer = open.filter((group) => id?.startsWith(`${group.id}.`));
    // Any other nested box is a step of its task.
    if (parent && !outer.some((group) => group.box === parent)) continue;
    for (const group of outer) group.end = Math.min(group.end, line);
    // A numbered box with only optional parts holds the work itself.
    if (!box.starred) for (const group of outer) groups.add(group);
    open = id ? [...outer, { id, box, line, end }] : [];
    const previous = sections.at(-1);
    if (previous) previous.end = Math.min(previous.end, line);
    sections.push({
      id,
      title: oneLine(title, TITLE_LIMIT),
      text,
      line,
      end,
      boxes: [box],
      above: above(line),
      groups: outer,
    });
  }
  const groupLines = new Set([...groups].map(({ line }) => line));
  const tasks = sections
    .filter(({ line }) => !groupLines.has(line))
    .map((section) => ({ ...section, groups: section.groups.filter((group) => groups.has(group)) }));
  return { tasks, groups: [...groups] };
}

/** What looks like work and has no box that Ralph could tick. */
function withoutBoxes({ headings, plainItems, strayBoxes }: MarkdownScan, sections: TaskSection[]): Skipped[] {
  const isOutsideTasks = (line: number): boolean => !sections.some((section) => contains(section, line));
  const items = headings
    .filter((heading) => listsWork(heading.text) && !sections.some(({ line }) => contains(heading, line)))
    .flatMap((heading) =>
      plainItems
        .filter((line) => contains(heading, line) && isOutsideTasks(line))
        .map((line) => ({ line, what: "list item", why: `without a box, under "${plain(heading.text)}"` })),
    );
  const boxes = strayBoxes.filter(isOutsideTasks).map((line) => ({ line, what: "box", why: "outside any list" }));
  return [...items, ...boxes];
}
