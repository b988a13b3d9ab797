/** Markdown files with task boxes: plain checklists, and the `tasks.md` of spec-kit, Kiro and OpenSpec. */
import { oneLine } from "../../../../text/bound.ts";
import { fold } from "../../../../text/names.ts";
import { withLineFeeds } from "../../../../text/parse.ts";
import { statusOfFile } from "../field-holds.ts";
import { refuseInvisibleInMarkdown } from "../invisible.ts";
import { addTo, numberRepeats } from "../lists.ts";
import { Lines } from "../lines.ts";
import { contains, type Heading, type LineRange, scanMarkdown, splitFrontMatter } from "../markdown.ts";
import { type FilePlans, type FileFormat, isUnfinished, type Plan, type PlanItem } from "../plan.ts";
import { TaskIndex } from "./dependencies.ts";
import { addDependencies, addSentences, addStages, kiroWaves, specKitStages } from "./order.ts";
import { findTasks } from "./find-tasks.ts";
import { type TaskSection, TITLE_LIMIT } from "./task-section.ts";
import { isTicked, markDone, markUndone, stateOf, tick } from "./status.ts";
import { laterHeadings, plainHeading, priorityOf } from "./keywords.ts";

/** Undefined if the text has no task box. */
export function readChecklist(text: string, path: string): FilePlans | undefined {
  const { yaml = "", markdown } = splitFrontMatter(text);
  refuseInvisibleInMarkdown(markdown);
  const scan = scanMarkdown(markdown);
  if (scan.boxes.length === 0 && !scan.headings.some(({ box }) => box)) return undefined;
  const lines = new Lines(markdown);
  const slice = ({ line, end }: LineRange): string => lines.slice(line, end);
  const title = titleOf(scan.headings);
  const { sections, skipped } = findTasks(scan, title, markdown.split(/\r?\n/));
  // A short Kiro plan reads like any checklist, in which `[-]` would mean cancelled and not begun.
  const format = /(^|\/)\.kiro\/specs\//.test(path) ? "kiro" : formatOf(sections, title, markdown);
  const index = new TaskIndex(sections);
  const namesTask = (remark: string): boolean => index.read(remark).waitsFor.length > 0;
  const ids = idsFor(sections);
  // Task keys come from these, so a box is known by its words wherever it moves.
  const identities = numberRepeats(
    sections.map(({ id, heading, text }) => fold((heading && id) || oneLine(text, TITLE_LIMIT))),
  );
  const taskLines = new Set(sections.map(({ line }) => line));
  const intros = scan.headings
    .filter((heading) => heading !== title && !taskLines.has(heading.line))
    .map((heading) => ({ ...heading, text: slice({ line: heading.line, end: heading.introEnd }) }));
  const later = laterHeadings(scan.headings.map(({ text }) => text));

  const items = new Map<TaskSection, PlanItem>();
  for (const [position, section] of sections.entries()) {
    const groupTexts = section.groups.map((group) => slice(group).replace(/\[.*?\]\*? */, ""));
    const partOf = [section.above.map(plainHeading).join(" > "), ...groupTexts].join("\n\n");
    const introductions = intros.filter((heading) => contains(heading, section.line)).map(({ text }) => text);
    items.set(section, {
      id: ids[position] ?? "",
      identity: identities[position] ?? "",
      line: section.line,
      title: format === "spec-kit" ? section.title.replace(/^(\[(P|US\d+)\]\s*)+/, "") : section.title,
      fullTitle: section.heading ? section.title : oneLine(section.text, TITLE_LIMIT),
      body: withLineFeeds(slice(section)).trim(),
      partOf: withLineFeeds(partOf).trim(),
      ...stateOf(section, slice(section), { isKiro: format === "kiro", namesTask, later, groupTexts, introductions }),
      priority: priorityOf(format === "spec-kit" ? [] : section.above),
      dependsOn: [],
      mark(status) {
        if (status === "todo" && this.status === "done")
          return markUndone(section, slice(section), lines.start(section.line));
        if (status !== "done") return undefined;
        const left = sections.filter((other) => other !== section && isUnfinished(items.get(other)));
        const finished = section.groups.filter(
          (group) => !isTicked(group.box) && !left.some(({ groups }) => groups.includes(group)),
        );
        return [
          ...markDone(section, slice(section), lines.start(section.line)),
          ...finished.map(({ box }) => tick(box)),
        ];
      },
    });
  }

  // The plan's own text is all that lies between its tasks and groups.
  const taken = [...sections, ...new Set(sections.flatMap(({ groups }) => groups))].sort((a, b) => a.line - b.line);
  const prose = [{ end: 1 }, ...taken].map(({ end }, at) => slice({ line: end, end: taken[at]?.line ?? Infinity }));
  const body = withLineFeeds(prose.join("")).trim();
  addDependencies(items, index, intros);
  // spec-kit's prose only repeats, more loosely, the order of its phases.
  if (format !== "spec-kit") addSentences(items, index, body);
  addStages(items, format === "spec-kit" ? specKitStages(sections) : kiroWaves(markdown, index));
  const plan: Plan = {
    line: 1,
    title: title?.text ?? "",
    body,
    ...statusOfFile([...yaml.matchAll(/^([\w-]+):(.*)/gm)].map(([, name = "", value = ""]) => [name, value.trim()])),
    tags: [],
    dependsOn: [],
    items: [...items.values()],
    skipped,
  };
  return { format, plans: [plan] };
}

const titleOf = ([first, ...others]: Heading[]): Heading | undefined =>
  first?.level === 1 && !others.some(({ level }) => level === 1) ? first : undefined;

function formatOf(sections: readonly TaskSection[], title: Heading | undefined, markdown: string): FileFormat {
  const boxes = sections.filter(({ heading }) => !heading);
  const mostIdsMatch = (form: RegExp): boolean =>
    boxes.filter(({ id = "" }) => form.test(id)).length > sections.length / 2;
  if (mostIdsMatch(/^T\d{3}/)) return "spec-kit";
  if (!mostIdsMatch(/^\d/)) return "checklist";
  const citesRequirements = /^\s*[-*] [_*]+[^\n:：]{1,30}[:：][ *]*\d/m.test(markdown);
  const hasKiroBoxes = boxes.some(({ groups, boxes }) => groups.length > 0 || boxes[0]?.starred);
  if (citesRequirements || hasKiroBoxes || /^implementation plan/i.test(title?.text ?? "")) return "kiro";
  return mostIdsMatch(/^\d+\.\d/) && /^#+ \d+\. /m.test(markdown) ? "openspec" : "checklist";
}

/** A task has the id that the file gives it, or else its position. Boxes that share an id get `-1`, `-2` after it. */
function idsFor(sections: readonly TaskSection[]): string[] {
  const prefix = sections.some(({ id }) => id) ? "box-" : "";
  const uses = new Map<string | undefined, TaskSection[]>();
  for (const section of sections) addTo(uses, section.id, section);
  return sections.map((section, position) => {
    if (!section.id) return `${prefix}${position + 1}`;
    const namesakes = uses.get(section.id) ?? [];
    return namesakes.length > 1 && !section.heading ? `${section.id}-${namesakes.indexOf(section) + 1}` : section.id;
  });
}
