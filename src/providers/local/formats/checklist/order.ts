/** Gives a checklist's tasks their dependencies: those that it states, spec-kit's order, and Kiro's waves. */
import * as z from "zod";
import { parseJson } from "../../../../text/parse.ts";
import { withPlainSpaces } from "../invisible.ts";
import { contains, type Heading } from "../markdown.ts";
import { held, isUnfinished, type PlanItem } from "../plan.ts";
import type { StatedDependencies, TaskIndex } from "./dependencies.ts";
import type { TaskSection } from "./task-section.ts";

type Items = ReadonlyMap<TaskSection, PlanItem>;

/** A heading, or a field below it, whose dependencies apply to every task of its section. */
const SECTION_FIELD = /^(#.*|\W*(depends on|dependencies|blocked by|requires|prerequisites?)\W*:.*)$/gim;

const Waves = z.object({ waves: z.array(z.object({ tasks: z.array(z.coerce.string()) })) });

function waitFor(items: Items, section: TaskSection, others: readonly TaskSection[]): void {
  const item = items.get(section);
  const known = new Set([item?.id, ...(item?.dependsOn ?? []).map(({ id }) => id)]);
  for (const { id } of new Set(others.flatMap((other) => items.get(other) ?? []))) {
    if (!known.has(id)) item?.dependsOn.push({ id, line: section.line });
  }
}

function apply(items: Items, subjects: readonly TaskSection[], { waitsFor, blocks }: StatedDependencies): void {
  // A phase or a range may include the subjects themselves, or parked tasks. Waiting for those would never end.
  const overlaps = waitsFor.some((other) => subjects.includes(other));
  const others = waitsFor
    .filter(({ line }) => !overlaps || line < (subjects[0]?.line ?? 0))
    .filter((other) => waitsFor.length === 1 || items.get(other)?.status !== "parked");
  for (const subject of subjects) waitFor(items, subject, others);
  const blockers = subjects.filter((subject) => items.get(subject)?.status !== "parked");
  if (!blocks.some((other) => subjects.includes(other))) for (const other of blocks) waitFor(items, other, blockers);
}

/** Adds what each task's text states, and what the headings above it do. A heading's `text` runs up to the first task under it. */
export function addDependencies(items: Items, index: TaskIndex, headings: readonly Heading[]): void {
  for (const [section, item] of items) {
    const stated = index.read([...section.groups.map(({ box }) => box.text), item.body].join("\n\n"));
    apply(items, [section], stated);
    if (stated.unknown && item.status === "todo") {
      const why = `It waits for "${stated.unknown}", which is no task of this file.`;
      Object.assign(item, held("blocked", why, "Name a task's id there, or remove the dependency,"));
    }
  }
  for (const heading of headings) {
    const stated = index.read(withPlainSpaces(heading.text).match(SECTION_FIELD)?.join("\n") ?? "");
    if (stated.waitsFor.length + stated.blocks.length === 0) continue;
    const under = [...items.keys()].filter(({ line }) => contains(heading, line));
    apply(items, under, stated);
  }
}

/** Adds what sentences outside the tasks state, such as "Task 5 depends on Task 3". */
export function addSentences(items: Items, index: TaskIndex, prose: string): void {
  for (const line of prose.split("\n")) {
    const stated = index.readSentence(line);
    apply(items, stated.subjects, stated);
  }
}

/** Each stage waits for the nearest unfinished one before it. A task in no stage waits for the tasks above it. */
export function addStages(items: Items, stages: readonly TaskSection[][]): void {
  if (stages.length === 0) return;
  const unfinishedOf = (sections: readonly TaskSection[]): TaskSection[] =>
    sections.filter((section) => isUnfinished(items.get(section)));
  const unfinishedStages = stages.map(unfinishedOf).filter((stage) => stage.length > 0);
  for (const [at, stage] of unfinishedStages.entries()) {
    for (const section of stage) waitFor(items, section, unfinishedStages[at - 1] ?? []);
  }
  const staged = new Set(stages.flat());
  const unfinished = unfinishedOf([...items.keys()]);
  for (const [at, section] of unfinished.entries()) {
    if (!staged.has(section)) waitFor(items, section, unfinished.slice(0, at));
  }
}

/** spec-kit's tasks run in order, except that neighbours under one heading run together if each is marked `[P]`. */
export function specKitStages(sections: readonly TaskSection[]): TaskSection[][] {
  const isParallel = ({ text }: TaskSection): boolean => /^\S+(\s+\[[^\]]*\])*?\s+\[P\]/.test(text);
  const stages: TaskSection[][] = [];
  for (const section of sections) {
    const [stage, previous] = [stages.at(-1), stages.at(-1)?.at(-1)];
    const joins =
      previous && isParallel(previous) && isParallel(section) && previous.above.join() === section.above.join();
    if (joins) stage?.push(section);
    else stages.push([section]);
  }
  return stages;
}

/** The waves of the "Task Dependency Graph" at the end of a Kiro plan. Empty if it has none. */
export function kiroWaves(markdown: string, index: TaskIndex): TaskSection[][] {
  const graph = Waves.safeParse(parseJson(/```json\s+(\{\s*"waves"[^`]*)```/.exec(markdown)?.[1] ?? ""));
  return graph.data?.waves.map(({ tasks }) => tasks.flatMap((id) => index.find(id))) ?? [];
}
