import { type AgentAction, type JournalEntry, LogLevel } from "../../events.ts";
import { taskName } from "../../journal/task-groups.ts";
import type { RunState } from "../../journal/state.ts";
import { bound } from "../../text/bound.ts";
import { type EventText, describeEntry, taskKeyOf } from "../event-text.ts";
import { timeOfDay } from "../../journal/wording.ts";
import { block, type TextStyle, inline, isolated, type Paint } from "./style.ts";

export interface Verbosity {
  level: LogLevel;
  /** Show the agent's text and tool use as it happens. */
  stream: boolean;
}

const TONES: Record<EventText["tone"], [mark: string, format: TextStyle | undefined]> = {
  step: ["›", "bold"],
  plain: [" ", undefined],
  good: ["✓", "green"],
  attention: ["!", "yellow"],
  bad: ["✗", "red"],
};

/** What a run prints for an entry. `before` is the state without it. */
export function linesFor(entry: JournalEntry, before: RunState, { level, stream }: Verbosity, paint: Paint): string[] {
  if (entry.type === "agent-acted") return stream ? actionLines(entry.action, taskName(before, entry.task), paint) : [];
  const event = describeEntry(entry, before);
  if (!event || LogLevel.options.indexOf(event.level) < LogLevel.options.indexOf(level)) return [];
  const task = taskKeyOf(entry);
  const name = entry.type === "task-changed" ? entry.task.name : task && taskName(before, task);
  const excerpt = excerptOf(event, level);
  return [eventLine(entry.at, name, event, paint), ...(excerpt ? block(excerpt, margin(paint)) : [])];
}

/** The part of an entry's body to print during the run: by default, only of a failure. `ralph log --full` has all of it. */
function excerptOf({ body, level, tone }: EventText, asked: LogLevel): string | undefined {
  if (!body || level === "debug") return undefined;
  if (body.kind === "question") return body.text.trim();
  if (asked === "debug") return bound(body.text.trim(), 2000);
  return tone === "bad" || tone === "attention" ? bound(body.text.trim(), 600) : undefined;
}

/** Without a `name`, the line is one of a task's own story, and leaves out the task's title too. */
export function eventLine(at: number, name: string | undefined, event: EventText, paint: Paint): string {
  const [mark, format] = TONES[event.tone];
  const tinted = (text: string): string => (format ? paint(format, text) : text);
  const details = [name && event.title, event.detail].map((text) => (text ? ` · ${isolated(text)}` : "")).join("");
  const subject = name ? `${paint("cyan", isolated(name))} ` : "";
  return `${paint("dim", timeOfDay(at))} ${tinted(mark)} ${subject}${tinted(inline(event.headline, 2000))}${details && paint("dim", details)}`;
}

/** The indent and rule of a quoted block, aligned with the text of the event's line above it. */
export const margin = (paint: Paint, name?: string): string =>
  `           ${paint("dim", name ? `${inline(name)} │` : "│")} `;

export function actionLines(action: AgentAction, name: string | undefined, paint: Paint): string[] {
  const start = margin(paint, name);
  return action.kind === "tool" ? [start + paint("dim", `→ ${inline(action.text)}`)] : block(action.text, start);
}
