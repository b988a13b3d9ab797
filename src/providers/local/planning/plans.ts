/** Task files on disk, read as PRDs. */
import { parse } from "node:path";
import type { Git } from "../../../git/git.ts";
import { refuseFatal } from "../backlog/catalog.ts";
import { filesOnDisk, locate, type Location, roleOf } from "../backlog/location.ts";
import { readFromDisk } from "../backlog/file-content.ts";
import { labelsOf } from "../backlog/selection.ts";
import { TaskFileReader } from "../backlog/task-file-reader.ts";
import { type PlanItem, type Plan } from "../formats/plan.ts";
import { fold, slug } from "../../../text/names.ts";
import { frontMatter } from "../formats/prd.ts";
import type { TaskFile } from "../formats/task-file.ts";
import type { Commit } from "../../../model/task.ts";
import type { PlannedTask, Prd } from "../../../model/prd.ts";

export interface Stored {
  path: string;
  file: TaskFile;
  plan: Plan;
  slug: string;
}

const STATES = { todo: "open", blocked: "held", done: "done", parked: "dropped" } as const;

/** With the PRDs beside and below them that they may depend on. */
export async function readPlans(root: string, location: Location): Promise<Stored[]> {
  const stored: Stored[] = [];
  for (const path of (await filesOnDisk(root, location)).sort()) {
    const { file, problem } = await readFromDisk(root, path);
    if (problem && roleOf(location, path) === "work") refuseFatal([problem]);
    for (const plan of file?.plans ?? []) if (file) stored.push({ path, file, plan, slug: slugOf(path, file, plan) });
  }
  return stored;
}

/** One of the names that `ralph run --local --label` knows it by. */
function slugOf(path: string, { format, text }: TaskFile, plan: Plan): string {
  const stem = parse(path).name.replace(/^prd-\d+-/i, "");
  const names = {
    prd: [frontMatter(text)?.text("label"), stem, plan.id],
    features: [plan.id],
    stories: [plan.labels[0], stem],
    checklist: [stem],
  }[format];
  return names.map((name) => slug(name ?? "")).find(Boolean) ?? "tasks";
}

/** What goes by a label, as a commit has it. A feature's own branch alone says which of its tasks are done. */
export async function readFeaturePrd(
  git: Git,
  root: string,
  commit: Commit,
  label: string,
): Promise<Pick<Prd, "title" | "body" | "tasks">> {
  const { plans } = await new TaskFileReader(git, root, await locate(root, undefined), []).catalog(commit);
  const own = plans
    .filter((listed) => labelsOf(listed).some((name) => fold(name) === fold(label)))
    .map(({ plan }) => plan);
  return {
    title: own.map(({ title }) => title).join(", ") || label,
    body: own.map(({ body }) => body).join("\n\n"),
    tasks: own.flatMap(({ items }) => items.map((item) => taskOf(item, items))),
  };
}

export function prdOf({ path, plan, slug: own }: Stored, all: readonly Stored[]): Prd {
  const slugFor = (id: string): string => all.find((other) => fold(other.plan.id ?? "") === fold(id))?.slug ?? id;
  return {
    id: plan.id ?? parse(path).base,
    slug: own,
    title: plan.title || parse(path).base,
    body: plan.body,
    after: plan.dependsOn.map(({ id }) => slugFor(id)),
    done: plan.status === "done",
    tasks: plan.items.toSorted((a, b) => a.priority - b.priority).map((item) => taskOf(item, plan.items)),
  };
}

function taskOf(
  { id, title, body, status, priority, dependsOn }: PlanItem,
  siblings: readonly PlanItem[],
): PlannedTask {
  const asWritten = (name: string): string => siblings.find((other) => fold(other.id) === fold(name))?.id ?? name;
  return {
    id,
    title,
    body,
    dependsOn: dependsOn.map((link) => asWritten(link.id)),
    urgent: priority <= 1 && siblings.some((other) => other.priority > 1),
    state: STATES[status],
  };
}
