/** JSON files with a list of tasks: at the top, under a key, nested in phases, or under Task Master's tags. */
import { fold } from "../../../text/names.ts";
import { plainHeading } from "./checklist/task-section.ts";
import { holdInHeading, laterHeadings } from "./checklist/wording.ts";
import { type Field, Fields, normalKey } from "./field.ts";
import { DEPENDS } from "./field-relations.ts";
import {
  blocked,
  type FileContents,
  type ItemState,
  MalformedFile,
  parked,
  type Plan,
  type PlanItem,
  type Skipped,
} from "./plan.ts";
import { holdOfWord, statusOfWord } from "./status-words.ts";
import { DONE_FIELDS, type NestedTask, readItems, tasksIn } from "./task-fields.ts";

const LISTS = ["userStories", "stories", "tasks"];
const PHASE = /^(phase|epic|milestone|sprint|stage)/i;
const ORDER = /^(execution|implementation|build|task|story)?(order|sequence)$/;

const mapsIn = (field: Field): Fields[] =>
  (field.kind === "list" ? field.items : []).flatMap((item) => (item.kind === "map" ? [new Fields(item, "")] : []));

const hasFlag = (fields: Fields): boolean => DONE_FIELDS.some((name) => fields.get(name));

/** `deferredStories` says what `deferred` says. */
const subjectOf = (name: string): string => normalKey(name).replace(/(user)?(stories|tasks|items|ids)$/, "");

/** The name of a map's task list: a usual one, or any list whose entries say whether they are done. */
function listName(fields: Fields): string | undefined {
  const isArchive = ([name]: [string, Field]): number => Number(statusOfWord(subjectOf(name)) === "done");
  const lists = fields.entries
    .filter(([name]) => !holdOfWord(subjectOf(name)))
    .sort((a, b) => isArchive(a) - isArchive(b));
  return (
    LISTS.find((name) => fields.list(name).some(({ kind }) => kind === "map")) ??
    lists.find(([name, field]) => mapsIn(field).some((entry) => isGroup(entry, name)))?.[0] ??
    lists.find(([, field]) => mapsIn(field).some(hasFlag))?.[0]
  );
}

/** Whether an entry of the list `listedIn` is a phase or an epic. A story is one task, whatever steps it lists. */
function isGroup(fields: Fields, listedIn: string): boolean {
  const parts = partsOf(fields, listedIn).flatMap((name) => fields.list(name).filter(({ kind }) => kind === "map"));
  if (parts.length === 0) return false;
  const partsHaveFlags = parts.some((part) => hasFlag(new Fields(part, "")));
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
export function readStories(root: Field): FileContents | undefined {
  if (root.kind === "list") {
    if (!mapsIn(root).some((fields) => hasFlag(fields) || isGroup(fields, ""))) return undefined;
    return { format: "stories", plans: [{ ...EMPTY_PLAN, items: inPhaseOrder(flatten(root.items, "", [])) }] };
  }
  const fields = new Fields(root, "The file");
  if (listName(fields) ?? fields.get(...LISTS)) {
    const isTaskMaster = fields
      .list("tasks")
      .some((task) => task.kind === "map" && new Fields(task, "").get("testStrategy"));
    return { format: isTaskMaster ? "task-master" : "stories", plans: [readPlan(fields)] };
  }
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
    return {
      format: "stories",
      plans: [
        {
          ...plan,
          skipped: [...plan.skipped, ...inner.slice(1).flatMap((child) => otherLists(child.fields, child.name))],
        },
      ],
    };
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
  const word = root.scalar("status");
  const isHeld = word.toLowerCase() !== "draft" && holdOfWord(word) !== undefined;
  return {
    ...EMPTY_PLAN,
    // People keep the file, and start again at US-001 with a new branch name.
    edition: branch,
    line: root.line,
    title: ["project", "title", "name", "projectName"].map((key) => root.scalar(key)).find(Boolean) ?? "",
    body: root.describeExcept(...LISTS, name, "branchName"),
    status: isHeld ? "parked" : "active",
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
    return { ...item, ...(item.status === "todo" && holdInNames(groups, later)), phase: phases.indexOf(groups.at(-1)) };
  });
}

const namesOf = (group: Fields): string[] => [group.scalar("name"), group.scalar("title")];

/** A phase's name holds its tasks as a checklist's heading does. */
function holdInNames(groups: readonly Fields[], later: readonly string[]): ItemState | undefined {
  const name = groups.flatMap(namesOf).find((words) => later.includes(words) || holdInHeading(words));
  if (!name) return undefined;
  const hold = holdInHeading(name) === "blocked" ? blocked : parked;
  return hold(`It is under "${plainHeading(name)}".`, "Move it out of that phase");
}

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
    } else if (holdOfWord(subjectOf(name))) {
      for (const item of named.filter(({ status }) => status === "todo")) {
        Object.assign(item, parked(`It is listed under ${name}.`, `Take it out of ${name}`));
      }
    }
  }
  return items;
}

/** The unfinished entries of lists that look like tasks, and that are not the list that Ralph reads. */
const otherLists = (root: Fields, owner: string, except = ""): Skipped[] =>
  root.entries
    .filter(([name]) => normalKey(name) !== normalKey(except))
    .flatMap(([name, field]) =>
      mapsIn(field)
        .filter((entry) =>
          DONE_FIELDS.some((flag) => entry.scalar(flag) === "false" || statusOfWord(entry.scalar(flag)) === "todo"),
        )
        .map(({ line }) => ({
          line,
          what: "item",
          why: `under ${owner && `${owner}.`}${name}, since Ralph reads one list of a file`,
        })),
    );
