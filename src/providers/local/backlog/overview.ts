import type { FeatureProposal } from "../../../model/ports.ts";
import type { FileFormat, ItemStatus, PlanStatus } from "../formats/plan.ts";
import type { CatalogPlan, FileProblem } from "./catalog.ts";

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
  tasks: { key: string; name: string; title: string; status: ItemStatus }[];
}

export interface Overview {
  plans: PlanOverview[];
  problems: FileProblem[];
  /** For the feature's pull request. */
  outline: Awaited<ReturnType<FeatureProposal["outline"]>>;
}

export function summarise({ name, path, file, plan, tasks: all }: CatalogPlan): PlanOverview {
  const tasks = all.map(({ key, name, item }) => ({ key, name, title: item.title, status: item.status }));
  const done = tasks.filter(({ status }) => status === "done").length;
  const total = tasks.filter(({ status }) => status !== "parked").length;
  return { name, title: plan.title || name, path, format: file.format, status: plan.status, done, total, tasks };
}

export function overviewOf(listed: readonly CatalogPlan[], problems: FileProblem[]): Overview {
  const plans = listed.map(summarise);
  const outline = {
    title: plans.map(({ title }) => title).join(", "),
    body: listed.map(({ plan }) => plan.body).join("\n\n"),
    tasks: plans.flatMap(({ tasks }) =>
      tasks.filter(({ status }) => status === "done").map(({ name, title }) => ({ name, title })),
    ),
  };
  return { plans, problems, outline };
}
