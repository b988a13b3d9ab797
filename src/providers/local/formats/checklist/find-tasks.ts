/** Decides which of a Markdown file's headings and boxes are its tasks. */
import { oneLine } from "../../../../text/bound.ts";
import { type Box, contains, type Heading, type MarkdownScan } from "../markdown.ts";
import type { Skipped } from "../plan.ts";
import { headingTasks } from "./heading-tasks.ts";
import { idsOf } from "./ids.ts";
import { type TaskGroup, type TaskSection, TITLE_LIMIT } from "./task-section.ts";
import { holdInHeading, listsChecks, listsCriteria, listsWork, plainHeading } from "./keywords.ts";

const PLACEHOLDER =
  /^\W*(none|n\/a|nothing|tbd|no (open )?(tasks|items|blockers|issues))( (yet|currently|remaining|so far))?(\W*$|\s+[-–—(])/i;
const LABEL = /^\s*(?:[-*+] +)?(?!\[)(\*\*[^*]{1,60}\*\*:?|[^:]{1,60}[:：]\**)\s*$/;

/** The file's `title` says nothing about single tasks, so it does not count as a heading above them. */
export function findTasks(
  scan: MarkdownScan,
  title: Heading | undefined,
  lines: readonly string[],
): { sections: TaskSection[]; skipped: Skipped[] } {
  const labels = labelsOf(lines);
  const headingsFrom = (heading: Heading | undefined): string[] =>
    heading && heading !== title ? [...headingsFrom(heading.under), heading.text] : [];
  const above = ({ under, line }: Heading | Box): string[] => [...headingsFrom(under), ...(labels.get(line) ?? [])];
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
    return check && `for checking the work, under "${plainHeading(check)}"`;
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

/** For each list item, a line such as `**Acceptance criteria:**` that introduces its list. */
function labelsOf(lines: readonly string[]): Map<number, string[]> {
  const labels = new Map<number, string[]>();
  let label: { text: string; indent: number; isItem: boolean } | undefined;
  for (const [index, line] of lines.entries()) {
    const indent = line.search(/\S/);
    if (indent < 0) continue;
    const isItem = /^\s*([-*+]|\d+[.)])\s/.test(line);
    const isUnder = label && (indent > label.indent || (indent === label.indent && isItem && !label.isItem));
    const text = isUnder || line.startsWith("#") ? undefined : labelIn(line);
    if (!isUnder) label = text ? { text, indent, isItem } : undefined;
    else if (label) labels.set(index + 1, [label.text]);
  }
  return labels;
}

/** A label ends in a colon or is bold. One that parks or blocks its list needs neither: `- Deferred`, `Do not start these.` */
function labelIn(line: string): string | undefined {
  const words = line.replace(/^\s*[-*+] +|<\/?(details|summary|b)>/g, "").trim();
  const isWholeLine = words.length <= 30 && /^[\p{L} '’]+[.!]?$/u.test(words) && !/^(optional|future) /i.test(words);
  return LABEL.exec(line)?.[1] ?? (isWholeLine && holdInHeading(words) ? words : undefined);
}

/** Sorts boxes into tasks and groups. A group is a numbered box such as `2.` with parts such as `2.1` below it. */
function boxTasks(boxes: Box[], above: (box: Box) => string[]): { tasks: TaskSection[]; groups: TaskGroup[] } {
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
    // A numbered box whose parts are all optional stays a task.
    if (!box.starred) for (const group of outer) groups.add(group);
    // Kiro sometimes writes a group's line twice.
    const repeated = open.filter((group) => group.box.text === text);
    open = id ? [...outer, ...repeated, { id, box, line, end }] : [];
    const previous = sections.at(-1);
    if (previous) previous.end = Math.min(previous.end, line);
    const place = { line, end, above: above(box), groups: outer };
    sections.push({ ...place, id, title: oneLine(title, TITLE_LIMIT), text, boxes: [box] });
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
    .filter((heading) => listsWork(heading.text) && heading.boxes.length === 0)
    .filter((heading) => !sections.some(({ line }) => contains(heading, line)))
    .flatMap((heading) =>
      plainItems
        .filter((line) => contains(heading, line) && isOutsideTasks(line))
        .map((line) => ({ line, what: "list item", why: `without a box, under "${plainHeading(heading.text)}"` })),
    );
  const boxes = strayBoxes.filter(isOutsideTasks).map((line) => ({ line, what: "box", why: "outside any list" }));
  return [...items, ...boxes];
}
