/** JSON files with a list of tasks: at the top, under a key, nested in phases, or under Task Master's tags. */
import { fold } from "../../../text/names.ts";
import { holdUnder, laterHeadings } from "./checklist/keywords.ts";
import { type Field, Fields, mapsIn, normalKey } from "./field.ts";
import { statusOfFile } from "./field-holds.ts";
import { DEPENDS } from "./field-relations.ts";
import { type FilePlans, held, MalformedFile, type Plan, type PlanItem, type Skipped } from "./plan.ts";
import { isHoldWord, statusOfWord } from "./status-words.ts";
import { DONE_FIELDS, isFromTaskMaster, type NestedTask, readItems, tasksIn } from "./task-fields.ts";

const LISTS = ["userStories", "stories", "tasks"];
const PHASE = /^(phase|epic|milestone|sprint|stage)/i;
const ORDER = /^(execution|implementation|build|task|story)?(order|sequence)$/;

const mapsListedIn = (field: Field): Fields[] => mapsIn(field.kind === "list" ? field.items : []);

const hasFlag = (fields: Fields): boolean => DONE_FIELDS.some((name) => fields.get(name));

/** A list's name without its noun, so that `deferredStories` is read as `deferred`. */
const withoutNoun = (name: string): string => normalKey(name).replace(/(user)?(stories|tasks|items|ids)$/, "");

/** The name of a map's task list: a usual one, or any list whose entries say whether they are done. */
function listName(fields: Fields): string | undefined {
  // A list of finished tasks is taken only if there is no other.
  const isArchive = ([name]: [string, Field]): number => Number(statusOfWord(withoutNoun(name)) === "done");
  const lists = fields.entries
    .filter(([name]) => !isHoldWord(withoutNoun(name)))
    .sort((a, b) => isArchive(a) - isArchive(b));
  return (
    LISTS.find((name) => fields.maps(name).length > 0) ??
    lists.find(([name, field]) => mapsListedIn(field).some((entry) => isGroup(entry, name)))?.[0] ??
    lists.find(([, field]) => mapsListedIn(field).some(hasFlag))?.[0]
  );
}

/** Whether an entry of the list `listedIn` is a phase or an epic. A story is one task, whatever steps it lists. */
function isGroup(fields: Fields, listedIn: string): boolean {
  const parts = partsOf(fields, listedIn).flatMap((name) => fields.maps(name));
  if (parts.length === 0) return false;
  const partsHaveFlags = parts.some(hasFlag);
  if (listedIn === "tasks") return partsHaveFlags && !hasFlag(fields);
  if (LISTS.includes(listedIn)) return false;
  return !fields.get("passes") || (PHASE.test(listedIn) && partsHaveFlags);
}

/** The lists in which an entry may keep tasks of its own. */
const partsOf = (fields: Fields, listedIn: string): string[] =>
  (PHASE.test(listedIn) ? [...LISTS, "items"] : LISTS).filter((name) => fields.get(name));

/** The tasks of a list. Entries that are phases are replaced by their own tasks. */
function flatten(list: readonly Field[], listedIn: string, groups: Fields[]): NestedTask[] {
  const tasks = tasksIn(list, groups);
  if (!tasks.some(({ fields }) => isGroup(fields, listedIn))) return tasks;
  return tasks.flatMap((task) => {
    const { fields } = task;
    const name = partsOf(fields, listedIn).find((other) => fields.list(other).every(({ kind }) => kind === "map"));
    return name ? flatten(fields.list(name), "", [...groups, fields]) : [task];
  });
}

/** Undefined if the JSON holds no list of tasks. */
export function readStories(root: Field): FilePlans | undefined {
  if (root.kind === "list") {
    if (!mapsListedIn(root).some((fields) => hasFlag(fields) || isGroup(fields, ""))) return undefined;
    return { format: "stories", plans: [{ ...EMPTY_PLAN, items: inPhaseOrder(flatten(root.items, "", [])) }] };
  }
  const fields = new Fields(root, "The file");
  if (listName(fields) ?? fields.get(...LISTS)) {
    return {
      format: fields.maps("tasks").some(isFromTaskMaster) ? "task-master" : "stories",
      plans: [readPlan(fields)],
    };
  }
  // The lists are one level down: under a key for each phase, under one outer key, or under Task Master's tags.
  const inner = fields.entries
    .flatMap(([name, field]) => (field.kind === "map" ? [{ name, fields: new Fields(field, name) }] : []))
    .filter((child) => listName(child.fields));
  const [first] = inner;
  if (!first) return undefined;
  if (inner.length > 1 && inner.every(({ name }) => PHASE.test(name))) {
    const tasks = inner.flatMap(({ fields: phase }) => flatten(phase.list(listName(phase) ?? ""), "", [phase]));
    const body = fields.describeExcept(...inner.map(({ name }) => name));
    return { format: "stories", plans: [{ ...EMPTY_PLAN, body, items: withPlanFields(fields, inPhaseOrder(tasks)) }] };
  }
  const hasTags = inner.every((child) => child.fields.get("tasks")) && (inner.length > 1 || fields.get("master"));
  if (!hasTags) {
    const plan = readPlan(first.fields);
    const others = inner.slice(1).flatMap((child) => otherLists(child.fields, child.name));
    return { format: "stories", plans: [{ ...plan, skipped: [...plan.skipped, ...others] }] };
  }
  const plans = inner.map(({ name, fields }) => ({
    ...readPlan(fields),
    id: name,
    onlyByName: name !== "master" && inner.length > 1,
  }));
  return { format: "task-master", plans };
}

const EMPTY_PLAN = {
  line: 1,
  title: "",
  body: "",
  status: "active",
  tags: [],
  dependsOn: [],
  skipped: [],
} satisfies Partial<Plan>;

function readPlan(root: Fields): Plan & { skipped: Skipped[] } {
  const name = listName(root) ?? root.spelling(...LISTS);
  const branch = root.text("branchName");
  const list = root.get(name);
  if (list?.kind === "map" && list.entries.length > 0 && list.entries.every(([, { kind }]) => kind === "map")) {
    const problem = `The field ${name} is a map of tasks, which Ralph does not read.`;
    throw new MalformedFile(list.line, problem, "Make it a list, in which each task has an id.");
  }
  const tasks = flatten(root.list(name), name, []);
  return {
    ...EMPTY_PLAN,
    // People keep the file, and start again at US-001 with a new branch name.
    edition: branch,
    line: root.line,
    title: ["project", "title", "name", "projectName"].map((key) => root.scalar(key)).find(Boolean) ?? "",
    body: root.describeExcept(...LISTS, name, "branchName"),
    ...statusOfFile(root.entries.map(([key, field]) => [key, field.kind === "scalar" ? field.text.trim() : ""])),
    label: branch.slice(branch.lastIndexOf("/") + 1),
    items: withPlanFields(root, inPhaseOrder(tasks)),
    skipped: otherLists(root, "", name),
  };
}

/** Priorities order the tasks within a phase, and phases keep the order of the file. */
function inPhaseOrder(tasks: readonly NestedTask[]): PlanItem[] {
  const items = readItems(tasks, "passes");
  const phases = [...new Set(tasks.map(({ groups }) => groups.at(-1)))];
  const later = laterHeadings([...new Set(tasks.flatMap(({ groups }) => groups))].flatMap(namesOf));
  return items.map((item, index) => {
    const groups = tasks[index]?.groups ?? [];
    const hold = groups
      .flatMap(namesOf)
      .map((name) => holdUnder(name, later, "phase"))
      .find(Boolean);
    return { ...item, ...(item.status === "todo" && hold), phase: phases.indexOf(groups.at(-1)) };
  });
}

const namesOf = (group: Fields): string[] => [group.scalar("name"), group.scalar("title")];

/** Applies the fields beside the list that name its tasks: a map of dependencies, an order, or a list of held ones. */
function withPlanFields(root: Fields, items: PlanItem[]): PlanItem[] {
  const find = (id: string): PlanItem | undefined => items.find((item) => fold(item.id) === fold(id));
  const idsIn = (field: Field): string[] =>
    (field.kind === "list" ? field.items : [field]).flatMap((item) =>
      item.kind === "scalar" && item.text ? [item.text] : [],
    );
  for (const [name, field] of root.entries) {
    const key = normalKey(name);
    const named = field.kind === "list" ? idsIn(field).flatMap((id) => find(id) ?? []) : [];
    if (field.kind === "map" && (DEPENDS.test(key) || /^dependency(graph|map)$/.test(key))) {
      for (const [id, others] of field.entries)
        find(id)?.dependsOn.push(...idsIn(others).map((other) => ({ id: other, line: others.line })));
    } else if (ORDER.test(key) && named.length > 0) {
      for (const item of items) item.phase = named.includes(item) ? named.indexOf(item) : named.length;
    } else if (isHoldWord(withoutNoun(name))) {
      for (const item of named.filter(({ status }) => status === "todo")) {
        Object.assign(item, held("parked", `It is listed under ${name}.`, `Take it out of ${name}`));
      }
    }
  }
  return items;
}

/** The unfinished entries of lists that look like tasks, and that are not the list that Ralph reads. */
function otherLists(root: Fields, owner: string, except = ""): Skipped[] {
  const isOpen = (entry: Fields): boolean =>
    DONE_FIELDS.some((flag) => entry.scalar(flag) === "false" || statusOfWord(entry.scalar(flag)) === "todo");
  return root.entries.flatMap(([name, field]) => {
    const why = `under ${owner && `${owner}.`}${name}, since Ralph reads one list of a file`;
    const entries = normalKey(name) === normalKey(except) ? [] : mapsListedIn(field);
    return entries.filter(isOpen).map(({ line }) => ({ line, what: "item", why }));
  });
}
