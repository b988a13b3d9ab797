/** Writes a change into a Markdown PRD. Everything else in the file stays as it is written. */
import { isDeepStrictEqual } from "node:util";
import { applyEdits } from "jsonc-parser";
import type { YAMLMap } from "yaml";
import { UserError } from "../../../errors.ts";
import { Fields } from "./field.ts";
import { splitHistory } from "./history.ts";
import { splitFrontMatter } from "./markdown.ts";
import { type PlannedTask, type Prd, type PrdChange, touchedTasks } from "../../../model/prd.ts";
import { readYaml, parseYaml } from "./yaml.ts";
import { appendToList } from "./yaml-edit.ts";

const STATUS = { open: "todo", held: "blocked", done: "done", dropped: "parked" };
const NOTES = ["notes", "description"];
const SPELLINGS: Record<string, string[]> = { notes: NOTES, depends_on: ["depends_on", "dependencies"] };

export function blankPrd(id: string, slug: string, date: string): string {
  const fields = [`id: ${id}`, "title:", "status: active", `label: "${slug}"`, `created: ${date}`];
  return `---\n${fields.join("\n")}\n---\n\n# History\n`;
}

const fieldsIn = (yaml: string): Fields => new Fields(readYaml(yaml), "The front matter");

const taskFieldsIn = (yaml: string): Fields[] =>
  fieldsIn(yaml)
    .list("tasks")
    .map((field) => new Fields(field, "This task"));

/** The PRD with only the texts that `withChange` replaces: its prose and each task's notes, without other fields. */
export function withOwnTexts(prd: Prd, text: string): Prd {
  const tasks = taskFieldsIn(splitFrontMatter(text).yaml ?? "");
  const notesOf = (id: string): string => tasks.find((task) => task.text("id") === id)?.text(...NOTES) ?? "";
  return {
    ...prd,
    body: splitHistory(text).prose,
    tasks: prd.tasks.map((task) => ({ ...task, body: notesOf(task.id) })),
  };
}

/** `text` has plain line feeds. `idOf` gives the id of the PRD that has a slug. */
export function withChange(text: string, change: PrdChange, idOf: (slug: string) => string): string {
  const { old, prd } = change;
  const { yaml = "" } = splitFrontMatter(text);
  let front = withTasks(yaml, change);
  if (prd.title !== old?.title) front = applyEdits(front, [fieldsIn(front).set("title", prd.title)]);
  if (!isDeepStrictEqual(prd.after, old?.after ?? [])) {
    front = applyEdits(front, [fieldsIn(front).set("depends_on", prd.after.map(idOf))]);
  }

  const rest = text.slice(yaml.length);
  if (prd.body === old?.body) return front + rest;
  return `${front}${rest.split("\n", 1)[0]}\n\n${prd.body}\n\n${splitHistory(text).history || "# History\n"}`;
}

function withTasks(yaml: string, change: PrdChange): string {
  const entries = taskFieldsIn(yaml);
  const touched = touchedTasks(change);
  const added = touched.filter(({ old }) => !old).map(({ task }) => task.id);
  const highest = Math.max(0, ...entries.map((entry) => Number(/^t-(\d+)$/i.exec(entry.text("id"))?.[1] ?? 0)));
  const idFor = (id: string): string =>
    added.includes(id) ? `T-${String(highest + added.indexOf(id) + 1).padStart(3, "0")}` : id;
  // A task that is not urgent gets the lowest priority in use, so its place in the file puts it last.
  const lowest = Math.max(2, ...entries.map((entry) => Number(entry.text("priority")) || 0));
  const fieldsOf = ({ id, title, urgent, state, dependsOn, body }: PlannedTask): Record<string, unknown> => ({
    id: idFor(id),
    title,
    priority: String(urgent ? 1 : lowest),
    status: STATUS[state],
    depends_on: dependsOn.map(idFor),
    notes: body,
  });

  const differing = (task: PlannedTask, before: Record<string, unknown>): [string, unknown][] =>
    Object.entries(fieldsOf(task)).filter(([name, value]) => !isDeepStrictEqual(value, before[name]));

  let text = yaml;
  for (const { old, task } of touched) {
    for (const [name, value] of old ? differing(task, fieldsOf(old)) : []) {
      const entry = taskFieldsIn(text).find((entry) => entry.text("id") === old?.id);
      if (!entry) throw new UserError(`${task.id} is no longer in its file.`, "Pass --fresh to start over.");
      text = applyEdits(text, [entry.set(entry.spelling(...(SPELLINGS[name] ?? [name])), value)]);
    }
  }
  const fresh = touched.flatMap(({ old, task }) =>
    old ? [] : [Object.fromEntries(differing(task, { depends_on: [] }))],
  );
  if (fresh.length === 0) return text;
  const root = parseYaml(text).contents as YAMLMap.Parsed;
  return applyEdits(text, [appendToList(text, root, fieldsIn(text).spelling("tasks"), fresh)]);
}
