/** Writes a change into a Markdown PRD. All else in it stays as it is written. */
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../../errors.ts";
import { Fields } from "../formats/field.ts";
import { historySection, withoutHistory } from "../formats/history.ts";
import { splitFrontMatter } from "../formats/markdown.ts";
import { frontMatter } from "../formats/prd.ts";
import { type PlannedTask, type Prd, type PrdChange, touchedTasks } from "../../../model/prd.ts";
import { append, itemsOf, pairIn, put, rootOf } from "./yaml-edit.ts";

const STATUS = { open: "todo", held: "blocked", done: "done", dropped: "parked" };
const NOTES = ["notes", "description"];
const SPELLINGS: Record<string, string[]> = { notes: NOTES, depends_on: ["depends_on", "dependencies"] };

export function blankPrd(id: string, slug: string, date: string): string {
  const fields = [`id: ${id}`, "title:", "status: active", `label: "${slug}"`, `created: ${date}`];
  return `---\n${fields.join("\n")}\n---\n\n# History\n`;
}

const entriesIn = (text: string): Fields[] =>
  (frontMatter(text)?.list("tasks") ?? []).map((field) => new Fields(field, "This task"));

/** The PRD with just the texts that `withChange` replaces. A run also tells the agent every other field. */
export function withOwnTexts(prd: Prd, text: string): Prd {
  const entries = entriesIn(text);
  const notesOf = (id: string): string => entries.find((entry) => entry.text("id") === id)?.text(...NOTES) ?? "";
  return { ...prd, body: withoutHistory(text), tasks: prd.tasks.map((task) => ({ ...task, body: notesOf(task.id) })) };
}

/** `text` has plain line feeds. `idOf` gives the id of the PRD that has a slug. */
export function withChange(text: string, change: PrdChange, idOf: (slug: string) => string): string {
  const { old, prd } = change;
  const { yaml = "" } = splitFrontMatter(text);
  let front = withTasks(yaml, entriesIn(text), change);
  if (prd.title !== old?.title) front = put(front, rootOf(front), ["title"], prd.title);
  if (!isDeepStrictEqual(prd.after, old?.after ?? []))
    front = put(front, rootOf(front), ["depends_on"], prd.after.map(idOf));

  const rest = text.slice(yaml.length);
  if (prd.body === old?.body) return front + rest;
  return `${front}${rest.split("\n", 1)[0]}\n\n${prd.body}\n\n${historySection(text) || "# History\n"}`;
}

function withTasks(yaml: string, entries: readonly Fields[], change: PrdChange): string {
  const touched = touchedTasks(change);
  const added = touched.filter(({ old }) => !old).map(({ task }) => task.id);
  const highest = Math.max(0, ...entries.map((entry) => Number(/^t-(\d+)$/i.exec(entry.text("id"))?.[1] ?? 0)));
  const idFor = (id: string): string =>
    added.includes(id) ? `T-${String(highest + added.indexOf(id) + 1).padStart(3, "0")}` : id;
  // Among equals, the order of the file decides.
  const usual = Math.max(2, ...entries.map((entry) => Number(entry.text("priority")) || 0));
  const fieldsOf = ({ id, title, urgent, state, dependsOn, body }: PlannedTask): Record<string, unknown> => ({
    id: idFor(id),
    title,
    priority: String(urgent ? 1 : usual),
    status: STATUS[state],
    depends_on: dependsOn.map(idFor),
    notes: body,
  });

  const differing = (task: PlannedTask, before: Record<string, unknown>): [string, unknown][] =>
    Object.entries(fieldsOf(task)).filter(([name, value]) => !isDeepStrictEqual(value, before[name]));

  let text = yaml;
  for (const { old, task } of touched) {
    const index = entries.findIndex((entry) => entry.text("id") === old?.id);
    for (const [name, value] of old ? differing(task, fieldsOf(old)) : []) {
      const entry = itemsOf(pairIn(rootOf(text), ["tasks"])?.value)[index];
      if (!entry) throw new UserError(`${task.id} is no longer in its file.`, "Pass --fresh to start over.");
      text = put(text, entry, SPELLINGS[name] ?? [name], value);
    }
  }
  const fresh = touched.flatMap(({ old, task }) =>
    old ? [] : [Object.fromEntries(differing(task, { depends_on: [] }))],
  );
  return fresh.length > 0 ? append(text, rootOf(text), "tasks", fresh) : text;
}
