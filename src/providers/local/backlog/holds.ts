import type { Hold } from "../../../model/task.ts";
import { escalationSummary } from "../forge/escalation.ts";
import type { TaskRecord } from "../forge/records.ts";
import { fingerprint } from "../../../text/names.ts";
import { type CatalogTask, placeOf } from "./catalog.ts";

export interface HoldFacts {
  record: TaskRecord;
  doneOn?: string;
  /** The branch whose copy of the file counts, if that is a feature's. */
  featureBranch?: string;
}

/** Rewording a task answers an escalation that its file could not record. */
export const textFingerprint = ({ item }: CatalogTask): string => fingerprint(item.title, item.body);

/** Why the task is no part of any run, if its file says so. */
export function exclusionOf(
  { name, item, parent }: CatalogTask,
  place = (line?: number): string => placeOf({ path: parent.path, line }),
): Required<Extract<Hold, { kind: "ignored" }>> | undefined {
  const { status } = parent.plan;
  if (status !== "active") {
    const step = parent.file.format === "features" ? "Set feature_completed to false" : "Set `status: active`";
    const why = `${parent.name} is ${status === "draft" ? "a draft" : `marked as ${status}`}.`;
    return { kind: "ignored", why, next: `${step} in ${place()} to have it worked on.` };
  }
  if (item.status === "parked") {
    const step =
      parent.file.format === "checklist"
        ? "Give it an empty box, outside any optional section,"
        : "Set its status to todo";
    return { kind: "ignored", why: `${name} is parked.`, next: `${step} in ${place(item.line)} to have it worked on.` };
  }
  return undefined;
}

export function holdOn(entry: CatalogTask, { record, doneOn, featureBranch }: HoldFacts): Hold | undefined {
  const { item, parent } = entry;
  const place = (line?: number): string =>
    placeOf({ path: parent.path, line }) + (featureBranch ? ` on ${featureBranch}` : "");
  const retry = `run the same command with \`--task ${/^[\w./-]+$/.test(entry.name) ? entry.name : entry.key}\``;
  const aside = exclusionOf(entry, place);
  if (aside) return aside;
  if (item.status === "blocked") {
    const step = `Set its status back to todo in ${place(item.line)}`;
    if (!record.escalation) return { kind: "person", why: "It is marked as blocked.", next: `${step}.` };
    return { kind: "person", why: escalationSummary(record.escalation), next: `${step}, or ${retry}.` };
  }
  if (doneOn) {
    return {
      kind: "person",
      why: `It is done on ${doneOn}.`,
      next: `Merge ${doneOn}, or delete it to have the task done again.`,
    };
  }
  if (record.escalation?.holds !== textFingerprint(entry)) return undefined;
  const next = `Reword the task in ${place(item.line)}, or ${retry}.`;
  return { kind: "person", why: escalationSummary(record.escalation), next };
}
