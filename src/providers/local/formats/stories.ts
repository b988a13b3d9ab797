/** JSON files with a list of tasks: at the top, under a key, nested in phases, or under Task Master's tags. */
import { fold } from "../../../text/names.ts";
import { type Field, Fields, normalKey } from "./field.ts";
import { DEPENDS } from "./field-relations.ts";
import { type FileContents, parked, type Plan, type PlanItem, type Skipped } from "./plan.ts";
import { statusOfWord } from "./status-words.ts";
import { DONE_FIELDS, type NestedTask, readItems, tasksIn } from "./task-fields.ts";

const LISTS = ["userStories", "stories", "tasks"];
const ORDER = /^(execution|implementation|build|task|story)?(order|sequence)$/;

const mapsIn = (field: Field): Fields[] =>
  (field.kind === "list" ? field.items : []).flatMap((item) => (item.kind === "map" ? [new Fields(item, "")] : []));

const hasFlag = (fields: Fields): boolean => DONE_FIELDS.some((name) => fields.get(name));

/** The name of a map's task list: a usual one, or any list whose entries say whether they are done. */
const listName = (fields: Fields): string | undefined =>
  LISTS.find((name) => fields.list(name).some(({ kind }) => kind === "map")) ??
  fields.entries.find(([, field]) => mapsIn(field).some(isGroup))?.[0] ??
  fields.entries.find(([, field]) => mapsIn(field).some(hasFlag))?.[0];

/** A phase or an epic. A story with its own `passes` is one task, whatever it lists as its steps. */
const isGroup = (fields: Fields): boolean =>
  !fields.get("passes") && LISTS.some((name) => fields.list(name).some(({ kind }) => kind === "map"));

/** The tasks of a list. Entries that are phases are replaced by their own tasks. */
function flatten(list: readonly Field[], groups: Fields[]): NestedTask[] {
  const tasks = tasksIn(list, groups);
  if (!tasks.some(({ fields }) => isGroup(fields))) return tasks;
  return tasks.flatMap((task) => {
    const name = LISTS.find(
      (other) => task.fields.list(other).every(({ kind }) => kind === "map") && task.fields.get(other),
    );
    return name ? flatten(task.fields.list(name), [...groups, task.fields]) : [task];
  });
}

/** Undefined if the JSON holds no list of tasks. */
export function readStories(root: Field): FileContents | undefined {
  if (root.kind === "list") {
    if (!mapsIn(root).some((fields) => hasFlag(fields) || isGroup(fields))) return undefined;
    return { format: "stories", plans: [{ ...EMPTY_PLAN, items: inPhaseOrder(flatten(root.items, [])) }] };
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
  // Under a usual name, each entry is a task even if it has steps of its own.
  const tasks = LISTS.includes(name) || !listName(root) ? tasksIn(root.list(name)) : flatten(root.list(name), []);
  const word = root.scalar("status");
  const isHeld = word.toLowerCase() !== "draft" && ["parked", "blocked"].includes(statusOfWord(word) ?? "");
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
  return items.map((item, index) => ({ ...item, phase: phases.indexOf(tasks[index]?.groups.at(-1)) }));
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
    } else if (["parked", "blocked"].includes(statusOfWord(key.replace(/(user)?(stories|tasks|ids)$/, "")) ?? "")) {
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
