/** Writes a change into a Markdown PRD. Its other fields, its comments and its History stay. */
import { isDeepStrictEqual } from "node:util";
import { type Document, isMap, isScalar, isSeq, parseDocument, type Tags, type YAMLMap, YAMLSeq } from "yaml";
import { bare, Fields } from "../../local/formats/field.ts";
import { historySection, withoutHistory } from "../../local/formats/history.ts";
import { splitFrontMatter } from "../../local/formats/markdown.ts";
import { frontMatter } from "../../local/formats/prd.ts";
import { type PlannedTask, type Prd, type PrdChange, touchedTasks } from "../ports.ts";

const STATUS = { open: "todo", held: "blocked", done: "done", dropped: "parked" };
const NOTES = ["notes", "description"];
const SPELLINGS: Record<string, string[]> = { notes: NOTES, depends_on: ["depends_on", "dependencies"] };

/** So that the ids `010` and `1.10` stay as they are written. */
const withoutNumbers = (tags: Tags): Tags =>
  tags.filter((tag) => typeof tag !== "object" || !/:(int|float)$/.test(tag.tag));

export function blankPrd(id: string, slug: string, date: string): string {
  const fields = [`id: ${id}`, "title:", "status: active", `label: "${slug}"`, `created: ${date}`];
  return `---\n${fields.join("\n")}\n---\n\n# History\n`;
}

/** The PRD with just the texts that `withChange` replaces. A run also tells the agent every other field. */
export function withOwnTexts(prd: Prd, text: string): Prd {
  const entries = (frontMatter(text)?.list("tasks") ?? []).map((field) => new Fields(field, "This task"));
  const notesOf = (id: string): string => entries.find((entry) => entry.text("id") === id)?.text(...NOTES) ?? "";
  return { ...prd, body: withoutHistory(text), tasks: prd.tasks.map((task) => ({ ...task, body: notesOf(task.id) })) };
}

/** `text` has plain line feeds. `idOf` gives the id of the PRD that has a slug. */
export function withChange(text: string, change: PrdChange, idOf: (slug: string) => string): string {
  const { old, prd } = change;
  const { yaml = "" } = splitFrontMatter(text);
  const document: Document = parseDocument(yaml, { customTags: withoutNumbers });
  const root = document.contents as YAMLMap;
  if (prd.title !== old?.title) put(document, root, ["title"], prd.title);
  if (!isDeepStrictEqual(prd.after, old?.after ?? [])) put(document, root, ["depends_on"], prd.after.map(idOf));
  writeTasks(document, root, change);

  const indentSeq = !/^tasks:.*\n-/m.test(yaml);
  const front = document.toString({ lineWidth: 0, indentSeq, flowCollectionPadding: false });
  const prose = text.slice(text.indexOf("\n", yaml.length) + 1 || text.length);
  return `${front}---\n${prd.body === old?.body ? prose : `\n${prd.body}\n\n${historySection(text) || "# History\n"}`}`;
}

function writeTasks(document: Document, root: YAMLMap, change: PrdChange): void {
  const key = keyOf(root, ["tasks"]);
  const present = root.get(key);
  const list = isSeq(present) && present.items.length > 0 ? present : new YAMLSeq();
  if (isMap(present)) list.add(present);
  root.set(key, list);

  const entries = list.items.filter((item) => isMap(item));
  const touched = touchedTasks(change);
  const added = touched.filter(({ old }) => !old).map(({ task }) => task.id);
  const highest = Math.max(0, ...entries.map((entry) => Number(/^t-(\d+)$/i.exec(idIn(entry))?.[1] ?? 0)));
  const idFor = (id: string): string =>
    added.includes(id) ? `T-${String(highest + added.indexOf(id) + 1).padStart(3, "0")}` : id;
  // Among equals, the order of the file decides.
  const usual = Math.max(2, ...entries.map((entry) => Number(entry.get("priority")) || 0));
  const fieldsOf = ({ id, title, urgent, state, dependsOn, body }: PlannedTask): Record<string, unknown> => ({
    id: idFor(id),
    title,
    priority: String(urgent ? 1 : usual),
    status: STATUS[state],
    depends_on: dependsOn.map(idFor),
    notes: body,
  });

  for (const { old, task } of touched) {
    const entry = (old && entries.find((other) => idIn(other) === old.id)) ?? (document.createNode({}) as YAMLMap);
    if (!entries.includes(entry)) list.add(entry);
    const before: Record<string, unknown> = old ? fieldsOf(old) : { depends_on: [] };
    for (const [name, value] of Object.entries(fieldsOf(task))) {
      if (!isDeepStrictEqual(value, before[name])) put(document, entry, SPELLINGS[name] ?? [name], value);
    }
  }
}

const idIn = (entry: YAMLMap): string => String(entry.get(keyOf(entry, ["id"])));

/** The spelling that the map has, or else the first. */
function keyOf(map: YAMLMap, names: readonly string[]): unknown {
  const keys = map.items.map(({ key }) => (isScalar(key) ? key.value : key));
  return names.flatMap((name) => keys.filter((key) => bare(String(key)) === bare(name)))[0] ?? names[0];
}

function put(document: Document, map: YAMLMap, names: readonly string[], value: unknown): void {
  const key = keyOf(map, names);
  const [old, node] = [map.get(key, true), document.createNode(value, { flow: true })];
  map.set(key, Object.assign(node, { comment: old?.comment }));
}
