/** Counts what a run leaves out of its task files, by reason. */
import { count } from "../../../text/units.ts";
import type { Skipped } from "../formats/plan.ts";
import type { CatalogPlan } from "./catalog.ts";
import type { Selection } from "./find.ts";
import { exclusionOf } from "./holds.ts";

export interface Omission {
  /** Where the first of them is. */
  path: string;
  line: number;
  count: number;
  /** A sentence with the count and the reason. */
  text: string;
}

type Omitted = Skipped & { path: string };

/** Makes one sentence of all that a file leaves out for the same reason. */
function tally(all: readonly Omitted[], sentence: (amount: string, why: string) => string): Omission[] {
  const groups = new Map<string, Omitted & { size: number }>();
  for (const omitted of all) {
    const group = groups.get(omitted.path + omitted.why) ?? { ...omitted, size: 0 };
    groups.set(omitted.path + omitted.why, { ...group, size: group.size + 1 });
  }
  return [...groups.values()].map(({ path, line, what, why, size }) => {
    const amount = what === "box" && size > 1 ? `${size} boxes` : count(size, what);
    return { path, line, count: size, text: sentence(amount, why) };
  });
}

/** The unfinished tasks that are parked, or whose plan is not active. A finished plan's parked tasks do not count. */
export function parkedIn(plans: readonly CatalogPlan[], selection: Selection): Omission[] {
  const parked = plans
    .flatMap(({ tasks }) => tasks.filter(selection.hasTask))
    .filter(
      ({ item, parent }) => item.status !== "done" && !(item.status === "parked" && parent.plan.status === "done"),
    )
    .flatMap((task) => {
      const why = exclusionOf(task)?.why;
      return why ? [{ path: task.parent.path, line: task.item.line, what: "task", why }] : [];
    });
  return tally(parked, (amount, why) => `${amount} left out. ${why}`);
}

/** What looks like work and is not among the run's tasks at all. */
export function skippedIn(plans: readonly CatalogPlan[], selection: Selection): Omission[] {
  const skipped = plans.flatMap((parent): Omitted[] => {
    const { path, plan, name } = parent;
    if (selection.hasPlan(parent)) return (plan.skipped ?? []).map((each) => ({ ...each, path }));
    const open = plan.onlyByName ? plan.items.filter(({ status }) => status !== "done") : [];
    const why = `under the tag ${name}, which \`--task ${name}\` runs`;
    return open.map(({ line }) => ({ path, line, what: "task", why }));
  });
  return tally(skipped, (amount, why) => `Passed over ${amount} ${why}.`);
}
