import { type Action, type Entry, LogLevel } from "../../journal/events.ts";
import { nameOf } from "../../journal/progress.ts";
import type { RunState } from "../../journal/state.ts";
import { bound } from "../../text/bound.ts";
import { type News, newsOf, taskOf } from "../news.ts";
import { timeOfDay } from "../../journal/words.ts";
import { block, type Format, inline, type Paint } from "./style.ts";

export interface Verbosity {
  level: LogLevel;
  /** Show the agent's text and tool use as it happens. */
  stream: boolean;
}

const TONES: Record<News["tone"], [mark: string, format: Format | undefined]> = {
  step: ["›", "bold"],
  plain: [" ", undefined],
  good: ["✓", "green"],
  attention: ["!", "yellow"],
  bad: ["✗", "red"],
};

/** What a run prints for an entry. `before` is the state without it. */
export function linesFor(entry: Entry, before: RunState, { level, stream }: Verbosity, paint: Paint): string[] {
  if (entry.type === "agent-acted") return stream ? actionLines(entry.action, nameOf(before, entry.task), paint) : [];
  const news = newsOf(entry, before);
  if (!news || LogLevel.options.indexOf(news.level) < LogLevel.options.indexOf(level)) return [];
  const task = taskOf(entry);
  const name = entry.type === "task-changed" ? entry.task.name : task && nameOf(before, task);
  const told = news.body?.text.trim() && news.level !== "debug" && (level === "debug" || news.level === "warn");
  const body = told && news.body ? block(bound(news.body.text, 2000), margin(paint)) : [];
  return [newsLine(entry.at, name, news, paint), ...body];
}

export function newsLine(at: number, name: string | undefined, news: News, paint: Paint): string {
  const [mark, format] = TONES[news.tone];
  const tinted = (text: string): string => (format ? paint(format, text) : text);
  const detail = news.detail ? paint("dim", ` · ${inline(news.detail)}`) : "";
  const subject = name ? `${paint("cyan", inline(name))} ` : "";
  return `${paint("dim", timeOfDay(at))} ${tinted(mark)} ${subject}${tinted(inline(news.headline, 2000))}${detail}`;
}

export const margin = (paint: Paint): string => `           ${paint("dim", "│")} `;

export function actionLines(action: Action, name: string, paint: Paint): string[] {
  const start = `           ${paint("dim", `${inline(name)} │`)} `;
  return action.kind === "tool" ? [start + paint("dim", `→ ${inline(action.text)}`)] : block(action.text, start);
}
