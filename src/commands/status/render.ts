import type { Config } from "../../config/config.ts";
import { joined, targetHeadline } from "../../journal/wording.ts";
import { placeOf } from "../../providers/local/backlog/catalog.ts";
import type { PlanOverview } from "../../providers/local/backlog/overview.ts";
import { count } from "../../text/units.ts";
import { type TextStyle, inline, isolated, type Paint, questionLines } from "../../ui/terminal/style.ts";
import type { ChangeStatus, StatusReport, TaskStatus } from "./report.ts";

const BAR_WIDTH = 12;

const SECTIONS: [state: TaskStatus["state"], title: string, format: TextStyle][] = [
  ["needs-person", "Needs you", "yellow"],
  ["working", "Being worked on", "cyan"],
  ["waiting", "Waiting", "cyan"],
  ["ready", "Ready, in this order", "green"],
  ["blocked", "Blocked", "dim"],
  ["ignored", "Left out", "dim"],
];

const REVIEWS: Record<ChangeStatus["review"], string> = {
  approved: "approved",
  "changes-requested": "changes requested",
  none: "not reviewed",
};

const CHECKS: Record<ChangeStatus["checks"], string> = {
  passed: "checks passed",
  pending: "checks pending",
  failed: "checks failed",
  "cannot-run": "checks cannot run",
  none: "no checks",
};

export function renderStatus(report: StatusReport, paint: Paint): string[] {
  const { scope, target, tasks, plans = [], problems = [], skipped = [] } = report;
  const section = (title: string, format: TextStyle, entries: string[][]): string[] =>
    entries.length === 0 ? [] : ["", paint("bold", paint(format, `${title} (${entries.length})`)), ...entries.flat()];
  const open = tasks.filter(({ state }) => state !== "done" && state !== "ignored");
  return [
    `${paint("bold", inline(scope))} → ${inline(target)}`,
    ...healthLines(report),
    ...section(
      "Problems",
      "red",
      problems.map((problem) => [`  ${inline(`${placeOf(problem)}: ${problem.text}`)}`, `    ${inline(problem.fix)}`]),
    ),
    ...section(
      "Task files",
      "cyan",
      plans.map((plan) => planLines(plan, paint)),
    ),
    ...SECTIONS.flatMap(([state, title, format]) =>
      section(
        title,
        format,
        tasks.filter((task) => task.state === state).map((task, at, all) => taskLines(task, all[at + 1], paint)),
      ),
    ),
    ...section(
      "Not read as tasks",
      "dim",
      skipped.map((omission) => [`  ${inline(`${placeOf(omission)}: ${omission.text}`)}`]),
    ),
    ...(open.length === 0 && problems.length === 0 ? ["", ...nothingOpenLines(tasks)] : []),
    ...featureLines(report, open.length),
  ];
}

function nothingOpenLines(tasks: readonly TaskStatus[]): string[] {
  const commands = [...new Set(tasks.flatMap(({ startedBy }) => startedBy ?? []))];
  if (commands.length === 0) return ["No task is open."];
  return ["The open tasks belong to a feature. To start them:", ...commands.map((command) => `  ${inline(command)}`)];
}

function healthLines({ health }: StatusReport): string[] {
  if (!health) return [];
  const { state, why, next, failingAlready } = health;
  return [
    joined(targetHeadline(health), state !== "green" && why),
    next && `Next: ${next}`,
    failingAlready.length > 0 && `Already failing, and stopping nothing: ${failingAlready.join(", ")}`,
  ].flatMap((line) => (line ? `  ${inline(line, 2000)}` : []));
}

function taskLines(task: TaskStatus, nextTask: TaskStatus | undefined, paint: Paint): string[] {
  const { name, title, state, step, why, next, change, question, omissions = [] } = task;
  const heading = `  ${paint("cyan", isolated(name))} ${isolated(title, 100)}`;
  // All tasks of a draft PRD are left out for the same reason, so only the last of them shows it.
  if (state === "ignored" && next && nextTask?.next === next && nextTask.why === why) return [heading];
  const reason = inline(state === "ready" ? `${step}: ${why}` : why);
  if (!change && !next && omissions.length === 0) return [`${heading}${paint("dim", ` · ${reason}`)}`];
  const details = [
    reason,
    ...questionLines(question),
    ...omissions.map((text) => inline(text)),
    next && `Next: ${inline(next)}`,
    change && paint("dim", inline(describeChange(change))),
  ];
  return [heading, ...details.flatMap((line) => (line ? [`    ${line}`] : []))];
}

/** A change on the local forge has no address, and no checks. */
function describeChange({ url, number, state, draft, reversal, review, checks }: ChangeStatus): string {
  if (reversal)
    return joined(
      `${reversal.kind}${url ? ` PR #${number}` : ""} ${state}`,
      url && state === "open" && CHECKS[checks],
      url,
    );
  if (state !== "open") return joined(url ? `PR #${number} ${state}` : state, url);
  return url ? joined(`PR #${number}`, draft && "draft", REVIEWS[review], CHECKS[checks], url) : REVIEWS[review];
}

function planLines({ name, title, status, done, total, tasks }: PlanOverview, paint: Paint): string[] {
  const filled = Math.floor((BAR_WIDTH * done) / (total || 1));
  const bar = paint("green", "█".repeat(filled)) + paint("dim", "░".repeat(BAR_WIDTH - filled));
  const label = joined(inline(title === name ? name : `${name} ${title}`, 100), status !== "active" && status);
  const finished = status === "active" ? tasks.filter((task) => task.status === "done") : [];
  return [
    `  ${bar} ${done}/${total} ${label}`,
    ...finished.map((task) => paint("dim", `    ✓ ${isolated(task.name)} ${isolated(task.title, 100)}`)),
  ];
}

function featureLines({ feature }: StatusReport, open: number): string[] {
  if (!feature) return [];
  const { branch, exists, pull } = feature;
  const withoutPull = exists ? `no pull request yet, ${count(open, "task")} open` : "not started";
  return ["", inline(`${branch}: ${pull ? joined(`PR #${pull.number}`, pull.state, pull.url) : withoutPull}`)];
}

/** The settings that a dry run shows. */
export function renderSettings(config: Config, paint: Paint): string[] {
  const agents = (chain: string[], model?: string): string => chain.join(", then ") + (model ? ` (${model})` : "");
  const rows: [string, string | undefined][] = [
    ["agent", agents(config.agent, config.model)],
    ["reviewer", agents(config.reviewer, config.reviewerModel)],
    ["setup", config.setup],
    ["build", config.build],
    ["test", config.test],
    ["sandbox", config.sandbox],
    ["merge", config.merge ? "yes" : "no"],
    ["lanes", String(config.parallel)],
  ];
  return [
    "",
    paint("bold", "Settings"),
    ...rows.map(([name, value]) => `  ${name.padEnd(9)}${value === undefined ? paint("dim", "none") : inline(value)}`),
    "",
    "This was a dry run: nothing was changed.",
  ];
}
