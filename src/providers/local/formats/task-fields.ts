/** A task that is written as fields, which is much the same in a PRD's front matter and in either kind of prd.json. */
import { type Field, Fields } from "./field.ts";
import { type PlanItem, type ItemStatus, MalformedFile } from "./plan.ts";
import { fold } from "../../../text/names.ts";

export const FLAG: Record<string, boolean> = { true: true, false: false, yes: true, no: false, 1: true, 0: false };

const STATUS: Record<string, ItemStatus> = {
  todo: "todo",
  "in-progress": "todo",
  done: "done",
  blocked: "blocked",
  parked: "parked",
  open: "todo",
  pending: "todo",
  ready: "todo",
  "not-started": "todo",
  failed: "todo",
  complete: "done",
  completed: "done",
  passed: "done",
  closed: "done",
  skipped: "parked",
  deferred: "parked",
  cancelled: "parked",
};

const PRIORITY: Record<string, number> = { critical: 0, high: 1, medium: 2, low: 3 };
const DONE_FLAGS = ["passes", "completed", "status"] as const;
const DEPENDENCIES = ["depends_on", "dependencies"];
const READ = ["id", "title", "name", "priority", "specFile", ...DONE_FLAGS, ...DEPENDENCIES];

type DoneFlag = (typeof DONE_FLAGS)[number];

/** An entry with no done flag gets the one that its siblings have, or else `usual`. */
export function readItems(list: Field[], usual: DoneFlag): PlanItem[] {
  const entries = list.map((field) => new Fields(field, "This task"));
  // The usual flag first: beside a PRD's `status`, `completed` may well be a date.
  const flagOf = (entry: Fields): DoneFlag | undefined => [usual, ...DONE_FLAGS].find((name) => entry.get(name));
  const shared = entries.map(flagOf).find((flag) => flag) ?? usual;
  const doneWord = entries.find((entry) => entry.word("status", STATUS) === "done")?.text("status") ?? "done";
  return entries.map((entry) => readItem(entry, flagOf(entry) ?? shared, doneWord.toLowerCase()));
}

function readItem(entry: Fields, flag: DoneFlag, doneWord: string): PlanItem {
  const id = entry.required("This task", "id");
  return {
    id,
    identity: fold(id),
    line: entry.line,
    title: entry.text("title", "name") || entry.required(`Task ${id}`, "title", "description"),
    body: entry.describeExcept(...READ),
    status: statusOf(entry, flag),
    priority: priorityOf(entry),
    dependsOn: entry.dependencies(...DEPENDENCIES),
    specFile: entry.text("specFile") || undefined,
    mark(status) {
      if (flag === "status") return [entry.setWord(flag, status === "done" ? doneWord : status)];
      return status === "done" ? [entry.set(flag, true)] : undefined;
    },
  };
}

function statusOf(entry: Fields, flag: DoneFlag): ItemStatus {
  const status = entry.word("status", STATUS) ?? "todo";
  if (flag === "status") return status;
  if (entry.word(flag, FLAG)) return "done";
  return status === "done" ? "todo" : status;
}

/** A task without one comes last. */
function priorityOf(entry: Fields): number {
  const text = entry.text("priority");
  if (!text) return Number.MAX_SAFE_INTEGER;
  const priority = Number(PRIORITY[text.toLowerCase()] ?? text.replace(/^p(?=\d)/i, ""));
  if (Number.isFinite(priority)) return priority;
  const line = entry.get("priority")?.line ?? entry.line;
  throw new MalformedFile(
    line,
    `"${text}" is not a priority.`,
    "Use a number (lower comes first), high, medium or low.",
  );
}
