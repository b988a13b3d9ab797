/** PRDs in words, for people and for prompts. */
import { count } from "../../text/units.ts";
import type { PlannedTask, Prd } from "../../model/prd.ts";

const STATES = { open: "", held: "for a person", done: "done", dropped: "dropped" };

/** For example, `after T1, T2; urgent`. */
const remarksOn = ({ dependsOn, urgent, state }: PlannedTask): string =>
  [dependsOn.length > 0 && `after ${dependsOn.join(", ")}`, urgent && "urgent", STATES[state]]
    .filter(Boolean)
    .join("; ");

const bracketed = (text: string): string => text && ` (${text})`;

export const taskHeading = (task: PlannedTask): string => `${task.id} ${task.title}${bracketed(remarksOn(task))}`;

export function prdHeading({ id, slug, title, after, done }: Prd): string {
  const remarks = [slug, after.length > 0 && `after ${after.join(", ")}`, done && "done"];
  return `${id} ${title}${bracketed(remarks.filter(Boolean).join("; "))}`.trim();
}

/** One line for each PRD and each of its tasks. */
export const outlineOf = (prds: readonly Prd[]): string =>
  prds.flatMap((prd) => [prdHeading(prd), ...prd.tasks.map((task) => `  ${taskHeading(task)}`)]).join("\n");

export function countPrdsAndTasks(prds: readonly Prd[]): string {
  const tasks = prds.flatMap((prd) => prd.tasks);
  return `${count(prds.length, "PRD")} with ${count(tasks.length, "task")}`;
}
