import cliTruncate from "cli-truncate";
import wrapAnsi from "wrap-ansi";
import type { Clock } from "../clock.ts";
import type { Io } from "../io.ts";
import type { Event } from "../events.ts";
import { printable } from "../text/inert.ts";
import { describeRefusal } from "../text/refused-hosts.ts";
import type { Secrets } from "../text/secrets.ts";
import { formatDuration } from "../text/units.ts";
import { type LiveText, showLive, spinnerAt } from "../ui/terminal/live.ts";
import { type TextStyle, inline, paintFor } from "../ui/terminal/style.ts";

/** A line of a result. Its text need not be trusted, since printing removes control characters. */
export interface OutputLine {
  text: string;
  format?: TextStyle;
  /** Printed before the line, and before each further line that it wraps into. */
  margin?: string;
}

/** Longer lines are hard to read. */
const WIDEST = 110;

/** Results on standard output, and progress on standard error. */
export class PlanningOutput {
  #live?: LiveText;

  constructor(
    private readonly io: Io,
    private readonly secrets: Secrets,
    private readonly clock: Clock,
  ) {}

  print(...lines: (OutputLine | string)[]): void {
    const { stdout, env } = this.io;
    const paint = paintFor(stdout, env);
    const rows = lines.flatMap((line) => {
      const { text, format, margin = "" }: OutputLine = typeof line === "string" ? { text: line } : line;
      const width = stdout.isTTY ? Math.min(stdout.columns || WIDEST, WIDEST) - margin.length : Infinity;
      const wrapped = printable(text)
        .split("\n")
        .flatMap((row) => wrap(row, width));
      return wrapped.map((row) => (format ? paint(format, margin + row) : (margin + row).trimEnd()));
    });
    stdout.write(rows.map((row) => `${row}\n`).join(""));
  }

  notice(text: string): void {
    const { stderr, env } = this.io;
    const print = (): void => void stderr.write(`${paintFor(stderr, env)("dim", this.#safe(text))}\n`);
    if (this.#live) this.#live.above(print);
    else print();
  }

  readonly emit = (event: Event): void => {
    if (event.type === "notice" && event.level !== "debug") this.notice(event.text);
    if (event.type === "hosts-refused") this.notice(describeRefusal(event.hosts));
    if (event.type === "agent-paused") this.notice(`The agent "${event.agent}" is paused: ${event.why}`);
  };

  /** Shows `activity` until `work` ends. A terminal also shows the time, and the last detail that `work` reported. */
  async during<T>(activity: string, work: (report: (detail: string) => void) => Promise<T>): Promise<T> {
    const { stderr, env } = this.io;
    if (!stderr.isTTY || env.TERM === "dumb") {
      this.notice(`${activity}…`);
      return work(() => {});
    }
    const paint = paintFor(stderr, env);
    const started = this.clock.now();
    let detail = "";
    this.#live = showLive(stderr, () => {
      const now = this.clock.now();
      const rest = paint("dim", `${formatDuration(now - started)}  ${this.#safe(detail)}`);
      return cliTruncate(`${spinnerAt(now, paint)}  ${this.#safe(activity)}  ${rest}`, (stderr.columns || WIDEST) - 1);
    });
    try {
      return await work((text) => (detail = text));
    } finally {
      this.#live.close();
      this.#live = undefined;
    }
  }

  #safe(text: string): string {
    return inline(this.secrets.redact(text));
  }
}

/** The rest of a list item or an indented line stays under its first word. */
function wrap(row: string, width: number): string[] {
  if (row.length <= width) return [row];
  const lead = /^ {0,12}(?:(?:[-*]|\d+\.) (?:\[.\] )?)?/.exec(row)?.[0] ?? "";
  const parts = wrapAnsi(row.slice(lead.length), Math.max(width - lead.length, 20)).split("\n");
  return parts.map((part, index) => (index === 0 ? lead : " ".repeat(lead.length)) + part);
}
