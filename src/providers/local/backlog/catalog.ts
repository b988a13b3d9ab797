/** Task files taken together: every task with its key and its dependencies, and all that is wrong with them. */
import { basename, dirname, parse } from "node:path";
import { UserError } from "../../../errors.ts";
import type { Dependency } from "../../../model/task.ts";
import { nearest } from "../../../text/nearest.ts";
import { type PlanItem, type DependencyId, type Plan } from "../formats/plan.ts";
import { fold } from "../../../text/names.ts";
import type { TaskFile } from "../formats/task-file.ts";
import { taskKey } from "../keys.ts";

export const PRD_FOLDER = "ralph/prds";

export interface FileProblem {
  path: string;
  line?: number;
  text: string;
  fix: string;
  /** A run does not start. */
  fatal: boolean;
}

/** A file as it was read. A `context` file is not worked on: others may depend on it. */
export interface LoadedFile {
  path: string;
  context: boolean;
  file?: TaskFile;
  problem?: FileProblem;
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
  problems: FileProblem[];
}

export const tasksOf = ({ plans }: Catalog): CatalogTask[] => plans.flatMap(({ tasks }) => tasks);

export const placeOf = ({ path, line }: Pick<FileProblem, "path" | "line">): string =>
  line ? `${path}:${line}` : path;

export function refuseFatal(problems: readonly FileProblem[]): void {
  const fatal = problems.filter((problem) => problem.fatal);
  const shown = fatal.slice(0, 10).map((problem) => `${placeOf(problem)}: ${problem.text}`);
  if (fatal[0]) throw new UserError(shown.join("\n"), fatal[0].fix);
}

export function buildCatalog(readings: readonly LoadedFile[]): Catalog {
  const problems = readings.flatMap(({ problem, context }) => (problem && !context ? [problem] : []));
  const byId = new Map<string, CatalogPlan>();
  const plans: CatalogPlan[] = [];
  for (const { path, file, context } of readings.toSorted((a, b) => Number(a.context) - Number(b.context))) {
    if (!file) continue;
    const report = (problem: FileProblem): unknown => context || problems.push(problem);
    for (const plan of file.plans) {
      const first = byId.get(fold(plan.id ?? path));
      if (first) {
        report(duplicate(path, plan.line, first.name, { path: first.path, line: first.plan.line }));
        continue;
      }
      const listed = listTasks(path, file, plan, report);
      byId.set(fold(plan.id ?? path), listed);
      if (!context) plans.push(listed);
    }
  }
  for (const listed of plans) problems.push(...resolveDependencies(listed, byId));
  return { plans, problems };
}

function listTasks(path: string, file: TaskFile, plan: Plan, report: (problem: FileProblem) => unknown): CatalogPlan {
  const listed: CatalogPlan = { path, file, plan, name: plan.id ?? basename(path), tasks: [] };
  const lines = new Map<string, number>();
  for (const item of plan.items) {
    const line = lines.get(fold(item.id));
    if (line) report(duplicate(path, item.line, item.id, { path, line }));
    else
      listed.tasks.push({
        key: keyFor(listed, item),
        name: `${listed.name}/${item.id}`,
        item,
        parent: listed,
        dependencies: [],
      });
    lines.set(fold(item.id), line ?? item.line);
  }
  listed.tasks.sort((a, b) => a.item.priority - b.item.priority);
  return listed;
}

/** A PRD is known by its id, so that its file can be renamed. */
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

/** Fills in the plan's dependencies, and returns its broken links. They stop a run only if they stop a task. */
function resolveDependencies(listed: CatalogPlan, plans: ReadonlyMap<string, CatalogPlan>): FileProblem[] {
  const problems: FileProblem[] = [];
  const siblings = new Map(listed.tasks.map((entry) => [fold(entry.item.id), entry]));
  const isOpen = ({ item }: CatalogTask): boolean => listed.plan.status === "active" && item.status === "todo";

  function resolve({ id, line }: DependencyId, near: ReadonlyMap<string, CatalogTask>, fatal: boolean): Dependency[] {
    const other = plans.get(fold(id));
    const entry =
      near.get(fold(id)) ?? plans.get(fold(id.split("/")[0] ?? ""))?.tasks.find(({ name }) => fold(name) === fold(id));
    if (entry) return [dependencyOn(entry)];
    if (other) return dependenciesOn(other);
    const known =
      near.size > 0 ? [...near.values()].map(({ item }) => item.id) : [...plans.values()].map(({ name }) => name);
    const fix = `Correct it or remove it. The nearest id is ${nearest(id, known)}.`;
    problems.push({ path: listed.path, line, text: `Broken link: the dependency ${id} does not exist.`, fix, fatal });
    return [{ key: taskKey([id], [id]), name: id, state: "dropped" }];
  }

  const shared = listed.plan.dependsOn.flatMap((link) => resolve(link, new Map(), listed.tasks.some(isOpen)));
  for (const entry of listed.tasks) {
    entry.dependencies = [...shared, ...entry.item.dependsOn.flatMap((link) => resolve(link, siblings, isOpen(entry)))];
  }
  return problems;
}

const dependencyOn = ({ key, name, item, parent }: CatalogTask): Dependency => ({
  key,
  name,
  state: item.status === "done" || parent.plan.status === "done" ? "met" : "open",
});

/** A plan is waited for until it is marked as done, or all that is not parked in it is done. */
function dependenciesOn({ name, plan, tasks }: CatalogPlan): Dependency[] {
  const wanted = tasks.filter(({ item }) => item.status !== "parked");
  if (wanted.length > 0) return wanted.map(dependencyOn);
  return [{ key: taskKey([name], [name]), name, state: plan.status === "done" ? "met" : "open" }];
}
