import { MalformedFile } from "../../../../src/providers/local/formats/plan.ts";
import { withStatus, parseTaskFile } from "../../../../src/providers/local/formats/task-file.ts";

export const itemsOf = (text: string) => parseTaskFile(text)!.plans.flatMap(({ items }) => items);

/** Each task as `id status`, in the order of the file. */
export const statuses = (text: string) => itemsOf(text).map(({ id, status }) => `${id} ${status}`);

/** The file with one task's status changed, and no History. */
export function mark(text: string, id: string, status: "done" | "blocked" | "todo" = "done") {
  const item = itemsOf(text).find((item) => item.id === id)!;
  return withStatus(parseTaskFile(text)!, item, status, []);
}

/** What is wrong, as `line: message`. */
export function faultIn(text: string, read: (text: string) => unknown = parseTaskFile) {
  try {
    read(text);
  } catch (error) {
    if (error instanceof MalformedFile) return `${error.line}: ${error.message}`;
    throw error;
  }
  return undefined;
}

/** For each task's id, the ids that it waits for. */
export const waits = (text: string) =>
  Object.fromEntries(itemsOf(text).map(({ id, dependsOn }) => [id, dependsOn.map((link) => link.id).join(" ")]));

/** What is not read as a task, as `line: reason`. */
export const skipped = (text: string) =>
  parseTaskFile(text)!.plans.flatMap((plan) => plan.skipped?.map(({ line, why }) => `${line}: ${why}`) ?? []);
