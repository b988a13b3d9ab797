/** Turns what an agent answers into PRDs. */
import type { NewPrd, NewTask, Revision } from "../agent/schemas.ts";
import type { PlannedTask, Prd } from "../../model/prd.ts";

const unique = (names: readonly string[]): string[] => [...new Set(names)];

export const taskFrom = ({ id, title, description, criteria, dependsOn, urgent, manual }: NewTask): PlannedTask => ({
  id,
  title,
  body: `${description}\n\n## Acceptance criteria\n\n${criteria.map((criterion) => `- [ ] ${criterion}`).join("\n")}`,
  dependsOn: unique(dependsOn),
  urgent,
  state: manual ? "held" : "open",
});

export const prdFrom = ({ slug, title, body, after, tasks }: NewPrd): Prd => ({
  id: "",
  slug,
  title,
  body,
  after: unique(after),
  done: false,
  tasks: tasks.map(taskFrom),
});

/** The PRD after a revision, and why parts of the revision cannot be made. */
export function revise(prd: Prd, revision: Revision): { prd: Prd; faults: string[] } {
  const { title = prd.title, body = prd.body, after = prd.after, change, add, drop } = revision;
  const faults = [...change.map(({ id }) => id), ...drop].flatMap((id) => {
    const state = prd.tasks.find((task) => task.id === id)?.state;
    if (state === undefined) return [`There is no task ${id} to change or drop.`];
    return state === "done" || state === "dropped" ? [`${id} is ${state}, and stays as it is. Add a new task.`] : [];
  });
  const tasks = prd.tasks.map((task): PlannedTask => {
    if (drop.includes(task.id)) return { ...task, state: "dropped" };
    const changed = { ...task, ...change.find(({ id }) => id === task.id) };
    return { ...changed, dependsOn: unique(changed.dependsOn) };
  });
  return { prd: { ...prd, title, body, after: unique(after), tasks: [...tasks, ...add.map(taskFrom)] }, faults };
}
