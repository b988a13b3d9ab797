import { type Action, type Entry, LogLevel } from "../../events.ts";
import { nameOf } from "../../journal/progress.ts";
import type { RunState } from "../../journal/state.ts";
import { bound } from "../../text/bound.ts";
import { type News, newsOf, taskOf } from "../event-text.ts";
import { timeOfDay } from "../../journal/wording.ts";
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
  const excerpt = excerptOf(news, level);
  return [newsLine(entry.at, name, news, paint), ...(excerpt ? block(excerpt, margin(paint)) : [])];
}

/** What went wrong is worth some lines at once. All of it, and every prompt, is in `ralph log`. */
function excerptOf({ body, level, tone }: News, asked: LogLevel): string | undefined {
  if (!body || level === "debug") return undefined;
  if (asked === "debug") return bound(body.text.trim(), 2000);
  return tone === "bad" || tone === "attention" ? bound(body.text.trim(), 600) : undefined;
}

export function newsLine(at: number, name: string | undefined, news: News, paint: Paint): string {
  const [mark, format] = TONES[news.tone];
  const tinted = (text: string): string => (format ? paint(format, text) : text);
  const detail = news.detail ? paint("dim", ` · ${inline(news.detail)}`) : "";
  const subject = name ? `${paint("cyan", inline(name))} ` : "";
  return `${paint("dim", timeOfDay(at))} ${tinted(mark)} ${subject}${tinted(inline(news.headline, 2000))}${detail}`;
}

/** Starts under the text of a line of news. */
export const margin = (paint: Paint, name?: string): string =>
  `           ${paint("dim", name ? `${inline(name)} │` : "│")} `;

export function actionLines(action: Action, name: string | undefined, paint: Paint): string[] {
  const start = margin(paint, name);
  return action.kind === "tool" ? [start + paint("dim", `→ ${inline(action.text)}`)] : block(action.text, start);
}
