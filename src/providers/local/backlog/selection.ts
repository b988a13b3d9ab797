/** What `--label` and `--task` pick from a catalog. */
import { parse } from "node:path";
import { distance } from "fastest-levenshtein";
import { UserError } from "../../../errors.ts";
import { nearest } from "../../../text/nearest.ts";
import { fold } from "../../../text/names.ts";
import type { CatalogTask, CatalogPlan } from "./catalog.ts";

/** A label within this many edits of a known one is taken for a slip. */
const SLIP = 2;

export interface Selection {
  hasPlan(listed: CatalogPlan): boolean;
  hasTask(entry: CatalogTask): boolean;
  /** The key of the one task that was asked for by name. */
  named?: string;
}

export function select(plans: readonly CatalogPlan[], { label, task }: { label?: string; task?: string }): Selection {
  const labelled = label === undefined ? plans : withLabel(plans, label);
  const whole = labelled.filter(({ plan }) => task !== undefined && fold(plan.id ?? "") === fold(task));
  const named = task === undefined || whole.length > 0 ? undefined : findTask(labelled, task);
  const chosen = named ? [named.parent] : whole.length > 0 ? whole : labelled;
  const names = new Set(chosen.map(({ name }) => name));
  // With nothing asked for, a PRD that is committed during the run belongs to it too.
  const hasPlan = ({ name }: CatalogPlan): boolean => (label ?? task) === undefined || names.has(name);
  return { hasPlan, hasTask: ({ key, parent }) => (named ? key === named.key : hasPlan(parent)), named: named?.key };
}

export function labelsOf({ path, file, plan }: CatalogPlan): string[] {
  const stem = parse(path).name;
  const own = file.format === "features" ? [] : [stem.replace(/^prd-\d+-/i, ""), stem];
  return [...plan.labels, ...own, ...(plan.id ? [plan.id] : [])];
}

function withLabel(plans: readonly CatalogPlan[], label: string): CatalogPlan[] {
  const matching = plans.filter((listed) => labelsOf(listed).some((name) => fold(name) === fold(label)));
  if (matching.length > 0) return matching;
  const known = plans.flatMap(labelsOf);
  const near = nearest(label, known) ?? "";
  const active = plans.filter(({ plan }) => plan.status === "active");
  // Where there is nothing to choose between, the label only names the branch.
  const [only] = active.length === 1 ? active : [];
  if (only && only.file.format !== "features" && distance(fold(label), fold(near)) > SLIP) return [only];
  const fix = `Did you mean ${near}? A label is a feature's id, or a PRD's id, \`label\`, tag or file name.`;
  throw new UserError(`No PRD or feature goes by the label "${label}".`, fix);
}

function findTask(plans: readonly CatalogPlan[], typed: string): CatalogTask {
  const entries = plans.flatMap((listed) => listed.tasks);
  const matching = entries.filter(({ key, name, item }) => [key, name, item.id].map(fold).includes(fold(typed)));
  const open = matching.filter(({ item, parent }) => item.status !== "done" && parent.plan.status === "active");
  const [first, ...others] = open.length > 0 ? open : matching;
  if (!first) {
    const near = nearest(
      typed,
      entries.map(({ name, item }) => (typed.includes("/") ? name : item.id)),
    );
    throw new UserError(
      `There is no task called "${typed}".`,
      `Did you mean ${near}? \`ralph status --local\` lists them.`,
    );
  }
  if (others.length === 0) return first;
  const names = [first, ...others].map(({ name }) => name).join(", ");
  throw new UserError(`Several tasks are called "${typed}".`, `Name one in full: ${names}.`);
}
