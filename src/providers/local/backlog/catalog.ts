/** Task files taken together: every task with its key and its dependencies, and all that is wrong with them. */
import { basename, dirname, parse } from "node:path";
import { UserError } from "../../../errors.ts";
import type { Dependency } from "../../../model/task.ts";
import { nearest } from "../../../text/nearest.ts";
import { type PlanItem, type DependencyId, type Plan } from "../formats/plan.ts";
import { fold } from "../../../text/names.ts";
import type { TaskFile } from "../formats/task-file.ts";
import { taskKey } from "../keys.ts";
import type { FileContent } from "./file-content.ts";
import { type Location, PRD_FOLDER, roleOf } from "./location.ts";

export interface FileProblem {
  path: string;
  line?: number;
  text: string;
  fix: string;
  /** A fatal problem keeps a run from starting. */
  fatal: boolean;
}

export interface CatalogPlan {
  path: string;
  file: TaskFile;
  plan: Plan;
  /** The plan's id, or its file's name. */
  name: string;
  tasks: CatalogTask[];
}

export interface CatalogTask {
  key: string;
  name: string;
  item: PlanItem;
  parent: CatalogPlan;
  dependencies: Dependency[];
}

export interface Catalog {
  /** In the order of their files, each with its most urgent task first. */
  plans: CatalogPlan[];
  /** The PRDs beside `plans` or in the archive. They are not worked on, and `plans` may depend on them. */
  related: CatalogPlan[];
  problems: FileProblem[];
  /** Those of the problems that keep a file, a plan or a task out of the catalog. */
  unread: FileProblem[];
}

export const tasksOf = ({ plans }: Catalog): CatalogTask[] => plans.flatMap(({ tasks }) => tasks);

export const placeOf = ({ path, line }: Pick<FileProblem, "path" | "line">): string =>
  line ? `${path}:${line}` : path;

export function refuseFatal(problems: readonly FileProblem[]): void {
  const fatal = problems.filter((problem) => problem.fatal);
  const shown = fatal.slice(0, 10).map((problem) => `${placeOf(problem)}: ${problem.text}`);
  if (fatal[0]) throw new UserError(shown.join("\n"), fatal[0].fix);
}

export function buildCatalog(location: Location, contents: ReadonlyMap<string, FileContent>): Catalog {
  const files = [...contents].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const catalog: Catalog = { plans: [], related: [], problems: [], unread: [] };
  const byId = new Map<string, CatalogPlan>();

  function add(path: string, file: TaskFile, plan: Plan, into: CatalogPlan[]): FileProblem[] {
    const first = byId.get(fold(plan.id ?? path));
    if (first) return [duplicate(path, plan.line, first.name, { path: first.path, line: first.plan.line })];
    const parent: CatalogPlan = { path, file, plan, name: plan.id ?? basename(path), tasks: [] };
    byId.set(fold(plan.id ?? path), parent);
    into.push(parent);
    return addTasks(parent);
  }

  for (const [path, content] of files.filter(([path]) => roleOf(location, path) === "work")) {
    const { file, problem } = content;
    if (problem) catalog.unread.push(problem);
    else if (!file?.plans.some(({ items }) => items.length > 0))
      catalog.problems.push(noTasks(location, path, content));
    if (file) catalog.unread.push(...file.plans.flatMap((plan) => add(path, file, plan, catalog.plans)));
  }
  for (const [path, { file }] of files.filter(([path]) => roleOf(location, path) === "related")) {
    if (file?.format === "prd") for (const plan of file.plans) add(path, file, plan, catalog.related);
  }
  const brokenLinks = catalog.plans.flatMap((plan) => resolveDependencies(plan, byId));
  return { ...catalog, problems: [...catalog.unread, ...catalog.problems, ...brokenLinks] };
}

/**
 * The problem with a file that has no task. In a folder it may be notes or a draft, so it is fatal only if the user
 * named it, or if it is an active plan, which would look finished.
 */
function noTasks(location: Location, path: string, { file, otherFormat }: FileContent): FileProblem {
  const skipped = file?.plans[0]?.skipped?.[0];
  const fatal =
    path === location.file || (!skipped && (file?.plans.some(({ status }) => status === "active") ?? false));
  if (otherFormat)
    return { path, text: `This is ${otherFormat.name}, which Ralph does not read.`, fix: otherFormat.fix, fatal };
  if (skipped) {
    const fix = `Give it tasks, or have the whole file done as one job: ralph run ${path}`;
    return { path, line: skipped.line, text: `No task was found in this file, only boxes ${skipped.why}.`, fix, fatal };
  }
  const fix =
    "Ralph reads PRDs with `tasks` in their front matter, JSON lists of tasks, and checklists of `- [ ]` lines.";
  return { path, line: 1, text: "No task was found in this file.", fix, fatal };
}

/** Fills in the plan's tasks, and returns a problem for each id that is used twice. */
function addTasks(parent: CatalogPlan): FileProblem[] {
  const { path, plan, name, tasks } = parent;
  const problems: FileProblem[] = [];
  const lines = new Map<string, number>();
  for (const item of plan.items) {
    const line = lines.get(fold(item.id));
    if (line) problems.push(duplicate(path, item.line, item.id, { path, line }));
    else tasks.push({ key: keyFor(parent, item), name: `${name}/${item.id}`, item, parent, dependencies: [] });
    lines.set(fold(item.id), line ?? item.line);
  }
  tasks.sort((a, b) => (a.item.phase ?? 0) - (b.item.phase ?? 0) || a.item.priority - b.item.priority);
  return problems;
}

/** A PRD's tasks are keyed by its id and not its path, so that the file can be renamed. */
function keyFor({ path, file, plan }: CatalogPlan, { identity }: PlanItem): string {
  const id = fold(plan.id ?? "");
  const home = file.format === "prd" ? dirname(path) : path;
  const isUsual = (name: string): boolean => /^[a-z]{1,20}-\d{1,20}$/.test(name);
  if (home === PRD_FOLDER && isUsual(id) && isUsual(identity)) return `${id}-${identity}`.toUpperCase();
  return taskKey([id || parse(path).name, identity], [home, id, plan.edition ?? "", identity]);
}

const duplicate = (path: string, line: number, id: string, first: { path: string; line: number }): FileProblem => ({
  path,
  line,
  text: `The id ${id} is a duplicate of the one at ${placeOf(first)}.`,
  fix: "Give each its own id.",
  fatal: true,
});

/** Fills in the plan's dependencies, and returns its broken links. A link is fatal only if an open task has it. */
function resolveDependencies(parent: CatalogPlan, plans: ReadonlyMap<string, CatalogPlan>): FileProblem[] {
  const problems: FileProblem[] = [];
  const siblings = new Map(parent.tasks.map((task) => [fold(task.item.id), task]));
  const isOpen = ({ item }: CatalogTask): boolean => parent.plan.status === "active" && item.status === "todo";

  function resolve(
    { id, line }: DependencyId,
    samePlan: ReadonlyMap<string, CatalogTask>,
    fatal: boolean,
  ): Dependency[] {
    const other = plans.get(fold(id));
    const task =
      samePlan.get(fold(id)) ??
      plans.get(fold(id.split("/")[0] ?? ""))?.tasks.find(({ name }) => fold(name) === fold(id));
    if (task) return [dependencyOn(task)];
    if (other) return dependenciesOn(other);
    const known =
      samePlan.size > 0
        ? [...samePlan.values()].map(({ item }) => item.id)
        : [...plans.values()].map(({ name }) => name);
    const fix = `Correct it or remove it. The nearest id is ${nearest(id, known)}.`;
    problems.push({ path: parent.path, line, text: `Broken link: the dependency ${id} does not exist.`, fix, fatal });
    return [{ key: taskKey([id], [id]), name: id, state: "dropped" }];
  }

  const shared = parent.plan.dependsOn.flatMap((link) => resolve(link, new Map(), parent.tasks.some(isOpen)));
  for (const task of parent.tasks) {
    task.dependencies = [...shared, ...task.item.dependsOn.flatMap((link) => resolve(link, siblings, isOpen(task)))];
  }
  return problems;
}

const dependencyOn = ({ key, name, item, parent }: CatalogTask): Dependency => ({
  key,
  name,
  state: item.status === "done" || parent.plan.status === "done" ? "met" : "open",
});

/** A dependency on a whole plan is one on each of its tasks that is not parked. With none, the plan's status decides. */
function dependenciesOn({ name, plan, tasks }: CatalogPlan): Dependency[] {
  const wanted = tasks.filter(({ item }) => item.status !== "parked");
  if (wanted.length > 0) return wanted.map(dependencyOn);
  return [{ key: taskKey([name], [name]), name, state: plan.status === "done" ? "met" : "open" }];
}
