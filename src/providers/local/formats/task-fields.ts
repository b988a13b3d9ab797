/** Tasks that are written as fields, which are much the same in a PRD's front matter and in every JSON format. */
import { fold } from "../../../text/names.ts";
import { type Field, Fields } from "./field.ts";
import { taskWaits } from "./field-relations.ts";
import { numberRepeats } from "./lists.ts";
import { type ItemState, type ItemStatus, MalformedFile, type PlanItem, type WrittenStatus } from "./plan.ts";
import { statusOfWord } from "./status-words.ts";

export const FLAG: Record<string, boolean> = { true: true, false: false, yes: true, no: false, 1: true, 0: false };

/** The words for the priorities 0 to 4. */
const PRIORITIES = ["critical|highest|urgent|blocker", "high|must", "medium|normal|should", "low|could|nice", "lowest"];
const STATUS_FIELDS = ["status", "state"];
// prettier-ignore
export const DONE_FIELDS = [
  "passes", "completed", ...STATUS_FIELDS, "done", "complete", "passed", "passing", "pass", "implemented", "finished",
  "isDone", "isComplete", "isCompleted",
];
const TITLES = ["title", "name", "description", "task", "story", "feature", "summary", "subject", "content"];
/** The agent is told every other field. */
const NOT_IN_BODY = [
  "id",
  "title",
  "name",
  "priority",
  "specFile",
  "passes",
  "completed",
  "status",
  "depends_on",
  "dependencies",
];

/** A task's fields, with those of the phases or features that it is nested in, outermost first. */
export interface NestedTask {
  fields: Fields;
  groups: Fields[];
}

export const tasksIn = (list: readonly Field[], groups: Fields[] = []): NestedTask[] =>
  list.map((field) => ({ fields: new Fields(field, "This task"), groups }));

/** A task with no done flag gets the one that its siblings have, or else `usualFlag`. */
export function readItems(tasks: readonly NestedTask[], usualFlag: string, { needsIds = false } = {}): PlanItem[] {
  const all = tasks.map(({ fields }) => fields);
  // The usual flag comes first, because beside a PRD's `status`, `completed` may well be a date.
  const flagOf = (fields: Fields): string | undefined => [usualFlag, ...DONE_FIELDS].find((name) => fields.get(name));
  const sharedFlag = all.map(flagOf).find(Boolean) ?? usualFlag;
  const words = statusWordsOf(all);
  const hasIds = needsIds || all.some((fields) => fields.get("id"));
  const ids = all.map((fields, index) => (hasIds ? fields.required("This task", "id") : `${index + 1}`));
  const titles = all.map((fields, index) => titleOf(fields, ids[index]));
  // A task without an id is known by its title, wherever it moves.
  const identities = hasIds ? ids.map(fold) : numberRepeats(titles.map(fold));
  const waits = taskWaits(tasks, ids);

  return tasks.map(({ fields, groups }, index): PlanItem => {
    const flag = flagOf(fields) ?? sharedFlag;
    // A task without a flag is done if its phase is.
    const inherited = flagOf(fields) ? undefined : groups.findLast((group) => flagOf(group));
    const status =
      inherited && statusOf(inherited, flagOf(inherited) ?? flag) === "done" ? "done" : statusOf(fields, flag);
    const { dependsOn, hold } = waits(index, status === "todo");
    const state: ItemState = status === "todo" ? (hold ?? { status }) : { status };
    if (!flagOf(fields)) refuseUnknownFlag(fields);
    return {
      id: ids[index] ?? "",
      identity: identities[index] ?? "",
      line: fields.line,
      title: titles[index] ?? "",
      body: fields.describeExcept(...NOT_IN_BODY),
      partOf: groups.map(describeGroup).join("\n\n"),
      ...state,
      priority: priorityOf(fields),
      dependsOn,
      specFile: fields.text("specFile") || undefined,
      mark(status) {
        if (STATUS_FIELDS.includes(flag)) return [fields.setWord(flag, words[status])];
        if (status === "todo" && state.status === "done") return [fields.set(flag, false)];
        return status === "done" ? [fields.set(flag, true)] : undefined;
      },
    };
  });
}

/** The words that Ralph writes. It takes the file's own, because the tool that made the file may know no others. */
function statusWordsOf(tasks: readonly Fields[]): Record<WrittenStatus, string> {
  const used = tasks.map((fields) => fields.text("status").toLowerCase());
  const todo =
    used.find((word) => ["todo", "pending", "open"].includes(word)) ??
    (tasks.some(isFromTaskMaster) ? "pending" : "todo");
  return { todo, done: used.find((word) => statusOfWord(word) === "done") ?? "done", blocked: "blocked" };
}

export const isFromTaskMaster = (task: Fields): boolean => task.get("testStrategy") !== undefined;

const describeGroup = (group: Fields): string =>
  ["id", "name", "title", "description", "goal"]
    .map((name) => group.scalar(name))
    .filter(Boolean)
    .join(": ");

const titleOf = (fields: Fields, id = ""): string =>
  fields.text("title", "name") ||
  TITLES.map((name) => fields.scalar(name)).find(Boolean) ||
  fields.required(`Task ${id}`, "title");

/** A done flag that is false outweighs a `status` of done. */
function statusOf(fields: Fields, flag: string): ItemStatus {
  const status = wordIn(fields, "status") ?? "todo";
  if (flag === "status") return status;
  const isDone = FLAG[fields.text(flag).toLowerCase()];
  if (isDone === undefined && fields.text(flag)) return wordIn(fields, flag) ?? "todo";
  return isDone ? "done" : status === "done" ? "todo" : status;
}

function wordIn(fields: Fields, name: string): ItemStatus | undefined {
  const word = fields.text(name);
  const status = statusOfWord(word);
  if (status || !word) return status;
  const fix = STATUS_FIELDS.includes(name) ? "Use todo, in-progress, done, blocked or parked." : "Use true or false.";
  throw new MalformedFile(fields.lineOf(name), `"${word}" is not a known value for ${name}.`, fix);
}

/** Refuses a field such as `shipped: true` on a task with no known done flag, which would be done again. */
function refuseUnknownFlag(fields: Fields): void {
  const saysDone = (name: string): boolean =>
    statusOfWord(fields.scalar(name)) === "done" || (fields.scalar(name) === "true" && statusOfWord(name) === "done");
  const name = fields.entries.map(([other]) => other).find((other) => !TITLES.includes(other) && saysDone(other));
  if (!name) return;
  const problem = `The field ${name} seems to say that this task is done, and Ralph does not know it.`;
  throw new MalformedFile(fields.lineOf(name), problem, "Rename it to status, or to passes if it is true or false.");
}

/** Reads `2`, `P0-Critical` and `must-have`. A task without a priority comes last. */
function priorityOf(fields: Fields): number {
  const text = fields.text("priority");
  if (!text || statusOfWord(text) === "parked") return Number.MAX_SAFE_INTEGER;
  const number = /^\W*?p?(-?\d+(\.\d+)?)(?![\da-z])/i.exec(text)?.[1];
  const rank = PRIORITIES.findIndex((words) => new RegExp(`(?<![a-z])(${words})(?![a-z])`, "i").test(text));
  if (number !== undefined || rank >= 0) return Number(number ?? rank);
  const fix = "Use a number (lower comes first), high, medium or low.";
  throw new MalformedFile(fields.lineOf("priority"), `"${text}" is not a priority.`, fix);
}
