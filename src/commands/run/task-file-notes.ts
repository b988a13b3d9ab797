/** What a run says about its task files: how it read them, and what it left out. */
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Project } from "../../config/project.ts";
import type { RunEnding } from "../../engine/run.ts";
import { placeOf } from "../../providers/local/backlog/catalog.ts";
import type { Omission } from "../../providers/local/backlog/omissions.ts";
import type { Overview, PlanOverview } from "../../providers/local/backlog/overview.ts";
import { firstFew, oneLine } from "../../text/bound.ts";
import { fingerprint } from "../../text/names.ts";
import { count } from "../../text/units.ts";
import type { Asker } from "../../ui/ask.ts";

const LISTED = 15;

const FORMAT_NAMES: Record<PlanOverview["format"], string> = {
  prd: "a Markdown PRD",
  stories: "a JSON list of tasks",
  features: "a JSON list of features",
  "task-master": "Task Master's tasks",
  checklist: "a checklist",
  "spec-kit": "spec-kit's tasks",
  kiro: "Kiro's tasks",
  openspec: "OpenSpec's tasks",
};

/** A misread file costs money, so the first run on a file in a terminal shows how Ralph read it. */
export async function showFirstReading(
  { stateDir, secrets }: Project,
  overview: Overview,
  asker: Asker,
): Promise<void> {
  const folder = join(stateDir, "shown-task-files");
  for (const { path, format } of overview.plans) {
    const marker = join(folder, fingerprint(path));
    const plans = overview.plans.filter((plan) => plan.path === path && plan.status === "active");
    const tasks = plans.flatMap((plan) => plan.tasks);
    const open = tasks.filter(({ status }) => status === "todo" || status === "blocked");
    if (open.length === 0 || existsSync(marker)) continue;
    const omissions = [...overview.parked, ...overview.skipped].filter((omission) => omission.path === path);
    const lines = [
      `${count(open.length, "task")} open, ${tasks.filter(({ status }) => status === "done").length} done`,
      ...firstFew(open.map(describeTask), LISTED),
      ...describeOmissions(omissions),
    ];
    asker.note(secrets.redact(lines.join("\n")), `${path}, read as ${FORMAT_NAMES[format]}`);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeFile(marker, "");
  }
}

function describeTask({ name, title, status, waitsFor }: PlanOverview["tasks"][number]): string {
  const remark =
    status === "blocked" ? "needs you" : waitsFor.length > 0 && `after ${oneLine(waitsFor.join(", "), 40)}`;
  return `${name} ${oneLine(title, 60)}${remark ? ` (${remark})` : ""}`;
}

/** Adds what was parked or skipped to the ending, since "Everything is done." alone would mislead. */
export const withOmissions = (ending: RunEnding, { parked, skipped }: Overview): RunEnding => ({
  ...ending,
  why: [ending.why, ...describeOmissions([...parked, ...skipped])].join("\n"),
});

function describeOmissions(omissions: readonly Omission[]): string[] {
  const rest = omissions.slice(LISTED).reduce((sum, omission) => sum + omission.count, 0);
  const lines = omissions.slice(0, LISTED).map((omission) => `${placeOf(omission)}: ${omission.text}`);
  return rest > 0 ? [...lines, `${rest} more are left out, which \`ralph status --local\` lists.`] : lines;
}
