/** Finds the headings that are tasks. The boxes under such a heading are its steps or its criteria. */
import { oneLine } from "../../../../text/bound.ts";
import type { Box, Heading, MarkdownScan } from "../markdown.ts";
import { type LeadingId, leadingId } from "./ids.ts";
import { type TaskSection, TITLE_LIMIT } from "./task-section.ts";
import { listsCriteria } from "./keywords.ts";

const TASK_HEADING =
  /^[^\p{L}\d]*(?:(?:task|story)\s+#?(\d+(?:\.\d+)*)|(?!prd-)([a-z]+-\d+))[*_\s]*[:.–—-][*_]*\s+(.+)/iu;
/** Requirements, decisions and risks are numbered like tasks. */
const NOT_A_TASK = /^(adr|dec|n?fr|req|risk|ac|sc)-/i;
const PART_HEADING =
  /^[^\p{L}\d]*(?:task|feature|step|phase|stage|milestone|epic|(?:user )?story)\s+([\w.-]*\d\w*)\W+(.+)/iu;

/** `above` gives the headings and the label that a heading or a box stands under. */
export function headingTasks(
  { headings, boxes }: MarkdownScan,
  above: (part: Heading | Box) => string[],
): TaskSection[] {
  const criteria = new Set(boxes.filter((box) => above(box).some(listsCriteria)));
  const hasOnlyCriteria = (heading: Heading): boolean =>
    heading.boxes.every((box) => criteria.has(box)) && ![heading.text, ...above(heading)].some(listsCriteria);
  const specified = headings.filter((heading) => heading.boxes.length > 0 && hasOnlyCriteria(heading));
  // Numbered headings with only criteria are tasks, unless most of the work has boxes elsewhere and they only specify it.
  const numbered = specified.filter(({ text }) => leadingId(text));
  const areTasks = numbered.length > Math.max(1, boxes.length - criteria.size);

  function asTask(heading: Heading): Partial<LeadingId> | undefined {
    const { text, box, boxes } = heading;
    const [, number, code, title] = TASK_HEADING.exec(text) ?? [];
    const isRequirement = NOT_A_TASK.test(code ?? "") && boxes.length === 0;
    // A file's title such as "Apollo-11: Roadmap" starts with the project's name, whereas "PROJ-11" is a ticket.
    const isName =
      heading === headings[0] &&
      heading.level === 1 &&
      /[a-z]/.test(code ?? "") &&
      !/^(task|story|issue|bug)-/i.test(code ?? "");
    if (title && !isRequirement && !isName) return { id: number ?? code, title };
    if (!hasOnlyCriteria(heading)) return undefined;
    if (box) return leadingId(text) ?? {};
    if (boxes.length === 0) return undefined;
    const [, id, words] = PART_HEADING.exec(text) ?? [];
    return words ? { id, title: words } : areTasks ? leadingId(text) : undefined;
  }

  const sections = headings.flatMap((heading): TaskSection[] => {
    const task = asTask(heading);
    if (!task) return [];
    const { text, line, end, box } = heading;
    const title = oneLine((task.title ?? text).replace(/\*+$/, ""), TITLE_LIMIT);
    const own = box ? [box, ...heading.boxes] : heading.boxes;
    return [{ id: task.id, title, text, line, end, heading, boxes: own, above: above(heading), groups: [] }];
  });
  // A task heading over other task headings only groups them.
  return sections.filter(({ end }, index) => (sections[index + 1]?.line ?? Infinity) >= end);
}
