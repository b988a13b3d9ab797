import type { Edit } from "jsonc-parser";
import { oneLine } from "../../../text/bound.ts";
import { withLineFeeds } from "../../../text/parse.ts";
import { Lines } from "./lines.ts";
import { type Box, type Heading, scanMarkdown, splitFrontMatter } from "./markdown.ts";
import { type PlanItem, type Plan } from "./plan.ts";
import { fold } from "../../../text/names.ts";

const TASK_HEADING =
  /^[^\p{L}\d]*(?:(?:task|story)\s+#?(\d+(?:\.\d+)*)|(?!prd-)([a-z]+-\d+))[*_\s]*[:.–—-][*_]*\s+(.+)/iu;
const NOT_WORKED =
  /^[^\p{L}]*(optional|future(?![\s-]proof)|nice[\s-]to[\s-]haves?|out[\s-]of[\s-]scope|non[\s-]?goals?)\b|\((optional|future|nice[\s-]to[\s-]have)\)/iu;
const PRIORITIES = ["critical", "high", "medium", "low"];
const PRIORITY = /\b(critical|high|medium|low)[\s-]+priority\b|\bpriority\W+(critical|high|medium|low)\b/i;
const TITLE_LIMIT = 200;

/** A task's place in the file. */
interface TaskSection {
  id?: string;
  title: string;
  line: number;
  end: number;
  boxes: Box[];
}

/** A Markdown file with task boxes. Undefined if it has none. */
export function readChecklist(text: string): Plan[] | undefined {
  const { markdown } = splitFrontMatter(text);
  const { headings, boxes } = scanMarkdown(markdown);
  if (boxes.length === 0) return undefined;
  const lines = new Lines(text);
  const slice = (line: number, end: number): string => markdown.slice(lines.start(line), lines.start(end));
  const title =
    headings[0]?.level === 1 && !headings.some(({ level }, at) => at && level === 1) ? headings[0] : undefined;
  const sections = sectionsOf(headings, boxes);
  const prefix = sections.some(({ id }) => id) ? "box-" : "";
  const seen = new Map<string, number>();

  const items = sections.map((section, index): PlanItem => {
    const above = headings.filter((heading) => heading !== title && contains(heading, section)).map(({ text }) => text);
    const name = fold(section.id ?? section.title);
    const earlier = seen.get(name) ?? 0;
    seen.set(name, earlier + 1);
    const done = section.boxes.length > 0 && section.boxes.every(({ ticked }) => ticked);
    const parked = above.some((heading) => NOT_WORKED.test(heading)) || (!section.id && section.boxes[0]?.struck);
    return {
      id: section.id ?? `${prefix}${index + 1}`,
      identity: earlier ? `${name} ${earlier + 1}` : name,
      line: section.line,
      title: section.title,
      body: withLineFeeds(slice(section.line, section.end)).trim(),
      status: done ? "done" : parked ? "parked" : "todo",
      priority: priorityOf(above),
      dependsOn: [],
      mark: (status) => (status === "done" ? tick(text, lines, section) : undefined),
    };
  });
  const prose = [{ end: 1 }, ...sections].map(({ end }, index) => slice(end, sections[index]?.line ?? Infinity));
  const body = withLineFeeds(prose.join("")).trim();
  return [{ line: 1, title: title?.text ?? "", body, status: "active", tags: [], dependsOn: [], items }];
}

const contains = (outer: { line: number; end: number }, inner: { line: number }): boolean =>
  outer.line < inner.line && inner.line < outer.end;

function sectionsOf(headings: Heading[], boxes: Box[]): TaskSection[] {
  const named = headings.flatMap(({ text, line, end }) => {
    const [, number, code, title] = TASK_HEADING.exec(text) ?? [];
    return title ? [{ id: number ?? code, title: oneLine(title.replace(/\*+$/, ""), TITLE_LIMIT), line, end }] : [];
  });
  // A task heading over other task headings only groups them.
  const headed = named
    .filter((heading, index) => (named[index + 1]?.line ?? Infinity) >= heading.end)
    .map((heading) => ({ ...heading, boxes: boxes.filter((box) => contains(heading, box)) }));
  const taken = new Set(headed.flatMap((section) => section.boxes));
  const single = boxes
    .filter((box) => !box.nested && !taken.has(box))
    .map((box) => ({ title: oneLine(box.text, TITLE_LIMIT), line: box.line, end: box.end, boxes: [box] }));
  return [...headed, ...single].sort((a, b) => a.line - b.line);
}

/** The nearest heading that names a priority decides. Without one, a task counts as medium. */
function priorityOf(above: string[]): number {
  const [, before, after] = above.map((heading) => PRIORITY.exec(heading)).findLast((match) => match) ?? [];
  return PRIORITIES.indexOf((before ?? after ?? "medium").toLowerCase());
}

function tick(text: string, lines: Lines, { boxes, end }: TaskSection): Edit[] {
  if (boxes.length === 0) {
    return [{ offset: text.slice(0, lines.start(end)).trimEnd().length, length: 0, content: "\n\n- [x] Done" }];
  }
  return boxes
    .filter(({ ticked }) => !ticked)
    .map(({ line }) => {
      const offset = text.indexOf("[", lines.start(line)) + 1;
      return { offset, length: text.indexOf("]", offset) - offset, content: "x" };
    });
}
