import type { FeatureProposal } from "../../../model/ports/source.ts";
import type { FileFormat, ItemStatus, PlanStatus } from "../formats/plan.ts";
import type { CatalogPlan, FileProblem } from "./catalog.ts";
import type { Selection } from "./find.ts";
import { type Omission, parkedIn, skippedIn } from "./omissions.ts";

export interface PlanOverview {
  /** The PRD's or feature's id, or the file's name. */
  name: string;
  title: string;
  path: string;
  format: FileFormat;
  status: PlanStatus;
  done: number;
  /** Without parked tasks. */
  total: number;
  tasks: { key: string; name: string; title: string; status: ItemStatus; waitsFor: string[] }[];
}

export interface Overview {
  plans: PlanOverview[];
  problems: FileProblem[];
  parked: Omission[];
  skipped: Omission[];
  /** For the feature's pull request. */
  outline: Awaited<ReturnType<FeatureProposal["outline"]>>;
}

export function summarise({ name, path, file, plan, tasks: all }: CatalogPlan): PlanOverview {
  const tasks = all.map(({ key, name, item: { title, status }, dependencies }) => {
    const waitsFor = dependencies.filter(({ state }) => state !== "met").map((other) => other.name);
    return { key, name, title, status, waitsFor };
  });
  const done = tasks.filter(({ status }) => status === "done").length;
  const total = tasks.filter(({ status }) => status !== "parked").length;
  return { name, title: plan.title || name, path, format: file.format, status: plan.status, done, total, tasks };
}

export function overviewOf(all: readonly CatalogPlan[], selection: Selection, problems: FileProblem[]): Overview {
  const listed = all.filter(selection.hasPlan);
  const plans = listed.map(summarise);
  const outline = {
    title: plans.map(({ title }) => title).join(", "),
    body: listed.map(({ plan }) => plan.body).join("\n\n"),
    tasks: plans.flatMap(({ tasks }) =>
      tasks.filter(({ status }) => status === "done").map(({ name, title }) => ({ name, title })),
    ),
  };
  return { plans, problems, parked: parkedIn(all, selection), skipped: skippedIn(all, selection), outline };
}
