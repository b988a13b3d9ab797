import type { Hold, IgnoredHold } from "../../../model/task.ts";
import { oneLine } from "../../../text/bound.ts";
import { holdOfEscalation } from "../forge/escalation.ts";
import type { TaskRecord } from "../forge/records.ts";
import { fingerprint } from "../../../text/names.ts";
import { type CatalogTask, placeOf } from "./catalog.ts";

interface HoldFacts {
  record: TaskRecord;
  /** The reason that `ralph hold` was given, while it holds the task. */
  held?: string;
  /** The flags with which `ralph resume` finds the task, each with a space before it. */
  resumeFlags: string;
  /** Another branch on which the task is done. */
  doneOn?: string;
  /** The feature's branch, if the task file is read from there. */
  featureBranch?: string;
}

/** Changes when the task is reworded. Where a file cannot say `blocked`, an escalation holds the task until then. */
export const textFingerprint = ({ item }: CatalogTask): string => fingerprint(item.fullTitle ?? item.title, item.body);

/** Why the task's file leaves it out of every run, if it does. */
export function exclusionOf(
  { item, parent }: CatalogTask,
  place = (line?: number): string => placeOf({ path: parent.path, line }),
): (IgnoredHold & { next: string }) | undefined {
  const { status, remedy = "Set `status: active`" } = parent.plan;
  if (status !== "active") {
    const why = `${parent.name} is ${status === "draft" ? "a draft" : `marked as ${status}`}.`;
    return { kind: "ignored", why, next: `${remedy} in ${place()} to have it worked on.` };
  }
  if (item.status === "parked") {
    const { why = "It is parked.", remedy = "Set its status to todo" } = item.cause ?? {};
    return { kind: "ignored", why, next: `${remedy} in ${place(item.line)} to have it worked on.` };
  }
  return undefined;
}

export function holdOn(
  task: CatalogTask,
  { record, held, resumeFlags, doneOn, featureBranch }: HoldFacts,
): Hold | undefined {
  const { item, parent } = task;
  const place = (line?: number): string =>
    placeOf({ path: parent.path, line }) + (featureBranch ? ` on ${featureBranch}` : "");
  const name = /^[\w./-]+$/.test(task.name) ? task.name : task.key;
  const answer = record.escalation?.purpose === "question" && held === undefined ? ' "ANSWER"' : "";
  const resume = `ralph resume ${name}${answer}${/^\d+$/.test(name) ? " --local" : ""}${resumeFlags}`;
  const exclusion = exclusionOf(task, place);
  if (exclusion) return exclusion;
  if (held !== undefined)
    return { kind: "person", why: oneLine(`It is on hold. ${held}`, 400), next: `Run: ${resume}` };
  if (item.cause) return { kind: "person", why: item.cause.why, next: `${item.cause.remedy} in ${place(item.line)}.` };
  if (item.status === "blocked") {
    const step = `Set its status back to todo in ${place(item.line)}`;
    if (!record.escalation) return { kind: "person", why: "It is marked as blocked.", next: `${step}.` };
    return holdOfEscalation(record.escalation, answer ? `Answer with: ${resume}` : `${step}, or run: ${resume}`);
  }
  if (doneOn) {
    return {
      kind: "person",
      why: `It is done on ${doneOn}.`,
      next: `Merge ${doneOn}, or delete it to have the task done again.`,
    };
  }
  if (record.escalation?.holds !== textFingerprint(task)) return undefined;
  return holdOfEscalation(record.escalation, `Reword the task in ${place(item.line)}, or run: ${resume}`);
}

/** Holds a task that the user has reworded, held or removed in an uncommitted edit. `edited` are the tasks on disk. */
export function holdForEdit(task: CatalogTask, edited: readonly CatalogTask[]): Hold | undefined {
  const { path } = task.parent;
  if (!edited.some(({ parent }) => parent.path === path)) return undefined;
  const onDisk = edited.find(({ key }) => key === task.key);
  const isOpen = onDisk?.item.status === "todo" && !exclusionOf(onDisk);
  if (isOpen && textFingerprint(onDisk) === textFingerprint(task)) return undefined;
  return { kind: "person", why: "Your edit to it is not committed yet.", next: `Commit ${path}, or run Ralph again.` };
}
