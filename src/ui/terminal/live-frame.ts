import truncate from "cli-truncate";
import stringWidth from "string-width";
import { byLane, taskName, type TaskGroups, groupTasks } from "../../journal/task-groups.ts";
import type { RunState, StepRecord } from "../../journal/state.ts";
import { formatDuration } from "../../text/units.ts";
import { dateAndTime, joined, price, tally } from "../../journal/wording.ts";
import { spinnerAt } from "./live.ts";
import { inline, isolated, type Paint } from "./style.ts";

export interface FrameOptions {
  columns: number;
  rows: number;
  now: number;
  paint: Paint;
}

const WAITS_SHOWN = 3;

/** The live part of the terminal: a line per lane, what is waited for, and the bar. It always fits the screen. */
export function frame(state: RunState, screen: FrameOptions): string[] {
  const { columns, rows, now, paint } = screen;
  const groups = groupTasks(state);
  const { waiting } = groups.tasks;
  const steps = byLane(state.running);
  const shown = [...steps.map(({ task }) => task), ...waiting.slice(0, WAITS_SHOWN).map(({ view }) => view.key)];
  const width = Math.max(...shown.map((key) => stringWidth(inline(taskName(state, key)))));
  const name = (key: string): string => paint("cyan", cell(taskName(state, key), width));

  const lines = [
    ...steps.map((step) => stepLine(step, name(step.task), state.tasks.get(step.task)?.view.title ?? "", screen)),
    ...[...state.pauses]
      .filter(([, { until }]) => until > now)
      .map(([agent, { until }]) => paint("yellow", `! ${inline(agent)} is paused until ${dateAndTime(until)}`)),
    ...waiting.slice(0, WAITS_SHOWN).map(({ view }) => `${paint("dim", "…")} ${name(view.key)} ${inline(view.why)}`),
    ...(waiting.length > WAITS_SHOWN ? [paint("dim", `… and ${waiting.length - WAITS_SHOWN} more waiting`)] : []),
  ];
  const { cost, startedAt } = state.totals;
  const spent = price(cost) ?? (cost.unpriced && "cost unknown");
  const status = joined(columns < 60 ? `${groups.done}/${groups.total}` : tally(groups), spent);
  const footer = `${bar(groups, screen)} ${joined(status, formatDuration(now - startedAt))}`;
  return ["", ...lines.slice(0, Math.max(0, rows - 3)), footer].map((line) => truncate(line, columns - 1));
}

function stepLine(step: StepRecord, name: string, title: string, { columns, now, paint }: FrameOptions): string {
  const elapsed = paint("dim", formatDuration(now - step.from).padStart(7));
  const about = columns < 80 ? "" : `${cell(title, Math.floor(columns / 4))} `;
  const doing = paint("dim", inline(step.doing ?? step.why, columns));
  return `${spinnerAt(now, paint)} ${name} ${about}${paint("bold", step.step.padEnd(9))} ${elapsed}  ${doing}`;
}

function cell(text: string, width: number): string {
  const cut = isolated(truncate(inline(text), width));
  return cut + " ".repeat(Math.max(0, width - stringWidth(cut)));
}

/** The progress bar. Its parts differ in shape too, so that it can be read without colour. */
function bar({ tasks, done, total }: TaskGroups, { columns, paint }: FrameOptions): string {
  const width = Math.min(30, Math.floor(columns / 4));
  const cells = (amount: number): number => Math.floor((amount / Math.max(total, 1)) * width);
  const [finished, settled] = [cells(done), cells(done + tasks["needs-person"].length)];
  return (
    paint("green", "█".repeat(finished)) +
    paint("yellow", "▒".repeat(settled - finished)) +
    paint("dim", "░".repeat(width - settled))
  );
}
