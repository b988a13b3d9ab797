/** Finds the plan or the task that a user names, for `--label`, `--task`, `ralph edit` and `ralph finalize`. */
import { parse } from "node:path";
import { distance } from "fastest-levenshtein";
import { UserError } from "../../../errors.ts";
import { oneLine } from "../../../text/bound.ts";
import { fold, slug } from "../../../text/names.ts";
import { nearest } from "../../../text/nearest.ts";
import type { CatalogPlan, CatalogTask } from "./catalog.ts";

/** A label within this many edits of a known one is taken for a typing mistake. */
const TYPO_DISTANCE = 2;

interface Match {
  parent: CatalogPlan;
  /** Missing where the whole plan is meant. */
  task?: CatalogTask;
}

export interface Selection {
  hasPlan: (plan: CatalogPlan) => boolean;
  hasTask: (task: CatalogTask) => boolean;
  /** The keys of the tasks that were asked for by name. */
  named: string[];
}

const stemOf = (path: string): string => parse(path).name.replace(/^prd-\d+-/i, "");

/** The names that `--label` finds a plan by, with the preferred one first. */
function labelsOf({ path, file, plan }: CatalogPlan): string[] {
  const fileNames = plan.id && file.format !== "prd" ? [] : [stemOf(path), parse(path).name];
  return [plan.label ?? "", ...fileNames, plan.id ?? "", ...plan.tags].filter(Boolean);
}

export const slugOf = (plan: CatalogPlan): string => labelsOf(plan).map(slug).find(Boolean) ?? "tasks";

export const plansLabelled = (plans: readonly CatalogPlan[], label: string): CatalogPlan[] =>
  plans.filter((plan) => labelsOf(plan).map(fold).includes(fold(label)));

/** The one plan or task with this name. A plan's id wins over a task's, and either wins over a label. */
export function findOne(plans: readonly CatalogPlan[], typed: string, wanted: "PRD" | "task" | "PRD or task"): Match {
  const byPlan = (namesOf: (plan: CatalogPlan) => string[]): (Match & { names: string[] })[] =>
    plans.map((parent) => ({ parent, names: namesOf(parent) }));
  const tasks = plans.flatMap((parent) =>
    parent.tasks.map((task) => ({ parent, task, names: [task.item.id, task.name, task.key] })),
  );
  const open = tasks.filter(({ task, parent }) => task.item.status !== "done" && parent.plan.status === "active");
  const ids = byPlan(({ plan }) => (plan.id ? [plan.id] : []));
  const labels = [byPlan((plan) => [slugOf(plan), plan.path]), byPlan(labelsOf)];
  // The groups of candidates, in the order in which they are tried.
  const groups = { PRD: [ids, ...labels], task: [ids, open, tasks], "PRD or task": [ids, tasks, ...labels] }[wanted];

  for (const group of groups) {
    const matches: Match[] = group.filter(({ names }) => names.map(fold).includes(fold(typed)));
    if (matches.length > 1) {
      const names = matches.map(({ parent, task }) => (task ?? parent).name).join(", ");
      throw new UserError(`More than one ${wanted} is called "${typed}".`, `Name one in full: ${names}.`);
    }
    if (matches[0]) return matches[0];
  }
  const known = groups.flat().flatMap(({ names }) => names);
  const near = nearest(typed, known);
  throw new UserError(
    `There is no ${wanted} called "${oneLine(typed, 60)}".`,
    near ? `Did you mean ${near}? \`ralph status --local\` lists them.` : "Write one with `ralph new NAME --local`.",
  );
}

export function select(
  plans: readonly CatalogPlan[],
  { label, tasks }: { label?: string; tasks?: readonly string[] },
): Selection {
  /** The plans to choose from: the Task Master tag that the label or the task names, or else all that need no naming. */
  function plansFor(task?: string): CatalogPlan[] {
    const typed = [label, task?.split("/")[0]].flatMap((name) => (name ? [fold(name)] : []));
    const named = plans.filter(({ plan, name }) => plan.onlyByName && typed.includes(fold(name)));
    const offered = named.length > 0 ? named : plans.filter(({ plan }) => !plan.onlyByName);
    return label === undefined ? offered : requireLabelled(offered, label);
  }
  const matches = tasks?.map((task) => findOne(plansFor(task), task, "task"));
  const names = new Set((matches?.map(({ parent }) => parent) ?? plansFor()).map(({ name }) => name));
  const wholePlans = matches?.flatMap(({ parent, task }) => (task ? [] : parent.name));
  const named = matches?.flatMap(({ task }) => task?.key ?? []) ?? [];
  // With no label or task given, a PRD that is committed during the run is selected too.
  const hasPlan = ({ name, plan }: CatalogPlan): boolean =>
    names.has(name) || ((label ?? tasks) === undefined && !plan.onlyByName);
  const hasTask = ({ key, parent }: CatalogTask): boolean =>
    named.includes(key) || (wholePlans?.includes(parent.name) ?? hasPlan(parent));
  return { hasPlan, hasTask, named };
}

function requireLabelled(plans: readonly CatalogPlan[], label: string): CatalogPlan[] {
  const matching = plansLabelled(plans, label);
  if (matching.length > 0) return matching;
  const near = nearest(label, plans.flatMap(labelsOf)) ?? "";
  const active = plans.filter(({ plan }) => plan.status === "active");
  // With only one active plan there is nothing to choose, so the label just names the branch.
  const [only] = active.length === 1 ? active : [];
  if (only && only.file.format !== "features" && distance(fold(label), fold(near)) > TYPO_DISTANCE) return [only];
  const fix = `Did you mean ${near}? A label is a feature's id, or a PRD's id, \`label\`, tag or file name.`;
  throw new UserError(`No PRD or feature has the label "${label}".`, fix);
}
