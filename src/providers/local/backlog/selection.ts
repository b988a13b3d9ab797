/** What `--label` and `--task` pick from a catalog. */
import { parse } from "node:path";
import { distance } from "fastest-levenshtein";
import { UserError } from "../../../errors.ts";
import { nearest } from "../../../text/nearest.ts";
import { fold } from "../formats/plan.ts";
import type { Entry, Listed } from "./catalog.ts";

/** A label within this many edits of a known one is taken for a slip. */
const SLIP = 2;

export interface Selection {
  hasPlan(listed: Listed): boolean;
  hasTask(entry: Entry): boolean;
  /** The key of the one task that was asked for by name. */
  named?: string;
}

export function select(plans: readonly Listed[], { label, task }: { label?: string; task?: string }): Selection {
  const labelled = label === undefined ? plans : withLabel(plans, label);
  const whole = labelled.filter(({ plan }) => task !== undefined && fold(plan.id ?? "") === fold(task));
  const named = task === undefined || whole.length > 0 ? undefined : findTask(labelled, task);
  const chosen = named ? [named.listed] : whole.length > 0 ? whole : labelled;
  const names = new Set(chosen.map(({ name }) => name));
  // With nothing asked for, a PRD that is committed during the run belongs to it too.
  const hasPlan = ({ name }: Listed): boolean => (label ?? task) === undefined || names.has(name);
  return { hasPlan, hasTask: ({ key, listed }) => (named ? key === named.key : hasPlan(listed)), named: named?.key };
}

export function labelsOf({ path, file, plan }: Listed): string[] {
  const stem = parse(path).name;
  const own = file.format === "features" ? [] : [stem.replace(/^prd-\d+-/i, ""), stem];
  return [...plan.labels, ...own, ...(plan.id ? [plan.id] : [])];
}

function withLabel(plans: readonly Listed[], label: string): Listed[] {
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

function findTask(plans: readonly Listed[], typed: string): Entry {
  const entries = plans.flatMap((listed) => listed.entries);
  const matching = entries.filter(({ key, name, item }) => [key, name, item.id].map(fold).includes(fold(typed)));
  const open = matching.filter(({ item, listed }) => item.status !== "done" && listed.plan.status === "active");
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
