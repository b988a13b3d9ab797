/** Task files in the shape that planning works with. */
import { parse } from "node:path";
import { UserError } from "../../../errors.ts";
import type { Git } from "../../../git/git.ts";
import { isUnfinished, type PlannedTask, type Prd } from "../../../model/prd.ts";
import type { Commit } from "../../../model/task.ts";
import { fold } from "../../../text/names.ts";
import type { PlanItem } from "../formats/plan.ts";
import { type CatalogPlan, placeOf, refuseFatal } from "./catalog.ts";
import { plansLabelled, slugOf } from "./find.ts";
import { locate, type Location } from "./location.ts";
import { DocumentReader } from "./documents.ts";
import { readCatalog, TaskFileReader } from "./task-file-reader.ts";

const STATES = { todo: "open", blocked: "held", done: "done", parked: "dropped" } as const;

/** The plans on disk, and the PRDs that they may depend on. A broken link is no error here: planning may mend it. */
export async function readAllPlans(root: string, location: Location): Promise<CatalogPlan[]> {
  const { plans, related, unread } = await readCatalog(root, location);
  refuseFatal(unread);
  return [...plans, ...related];
}

export function toPrd(own: CatalogPlan, all: readonly CatalogPlan[]): Prd {
  const { path, plan } = own;
  const slugForId = (id: string): string => all.filter(({ name }) => fold(name) === fold(id)).map(slugOf)[0] ?? id;
  return {
    id: plan.id ?? parse(path).base,
    slug: slugOf(own),
    title: plan.title || parse(path).base,
    body: plan.body,
    after: plan.dependsOn.map(({ id }) => slugForId(id)),
    done: plan.status === "done",
    tasks: own.tasks.map(({ item }) => toPlannedTask(item, plan.items)),
  };
}

function toPlannedTask(item: PlanItem, siblings: readonly PlanItem[]): PlannedTask {
  const asWritten = (id: string): string => siblings.find((other) => fold(other.id) === fold(id))?.id ?? id;
  return {
    id: item.id,
    title: item.title,
    body: item.body,
    dependsOn: item.dependsOn.map(({ id }) => asWritten(id)),
    urgent: item.priority <= 1 && siblings.some((other) => other.priority > 1),
    state: STATES[item.status],
  };
}

/** The plans with this label, as a commit has them. Only a feature's own branch records which of its tasks are done. */
export async function readFeaturePrd(
  git: Git,
  root: string,
  commit: Commit,
  label: string,
): Promise<Pick<Prd, "title" | "body" | "tasks">> {
  const catalog = await new TaskFileReader(git, root, await locate(root)).catalog(commit);
  const plans = plansLabelled(catalog.plans, label).map(({ plan }) => plan);
  return {
    title: plans.map(({ title }) => title).join(", ") || label,
    body: plans.map(({ body }) => body).join("\n\n"),
    tasks: plans.flatMap(({ items }) => items.map((item) => toPlannedTask(item, items))),
  };
}

/** The unfinished plans of one file, ready to be filed elsewhere. Undefined if the file holds no task. */
export async function readTaskFileAsPrds(git: Git, root: string, location: Location): Promise<Prd[] | undefined> {
  const all = await readAllPlans(root, location);
  const own = all.filter(({ path }) => path === location.file);
  if (own.every(({ tasks }) => tasks.length === 0)) return undefined;
  const isFinished = ({ done, tasks }: Prd): boolean => done || !tasks.some(isUnfinished);
  const finished = all.filter((plan) => isFinished(toPrd(plan, all)));
  const unfinished = own.filter((plan) => !finished.includes(plan));
  return Promise.all(
    unfinished.map(async (plan) => {
      const prd = toPrd(plan, all);
      const after = prd.after.filter((slug) => !finished.some((other) => slugOf(other) === slug));
      return { ...prd, after, tasks: await tasksWithSpecs(new DocumentReader(git, root), plan) };
    }),
  );
}

/** Copies each spec file's text into its task, because an issue cannot refer to a file in the user's checkout. */
function tasksWithSpecs(documents: DocumentReader, { plan, tasks }: CatalogPlan): Promise<PlannedTask[]> {
  return Promise.all(
    tasks.map(async (task) => {
      const planned = toPlannedTask(task.item, plan.items);
      const spec = isUnfinished(planned) ? await documents.spec(task) : "";
      if (typeof spec !== "string") throw new UserError(`${placeOf(spec)}: ${spec.text}`, spec.fix);
      return { ...planned, body: `${planned.body}\n\n${spec}`.trim() };
    }),
  );
}
