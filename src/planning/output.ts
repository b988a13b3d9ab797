import cliTruncate from "cli-truncate";
import { createLogUpdate } from "log-update";
import wrapAnsi from "wrap-ansi";
import type { Clock } from "../clock.ts";
import type { Io } from "../io.ts";
import type { Event } from "../events.ts";
import { printable } from "../text/inert.ts";
import type { Secrets } from "../text/secrets.ts";
import { formatDuration } from "../text/units.ts";
import { type TextStyle, inline, type Paint, paintFor } from "../ui/terminal/style.ts";

/** A line of a result. Its text may be anybody's. */
export interface OutputLine {
  text: string;
  format?: TextStyle;
  /** What it starts with, and so does each line that it is wrapped into. */
  margin?: string;
}

const FRAMES = "◒◐◓◑";
const FRAME_MS = 150;
/** Longer lines are hard to read. */
const WIDEST = 110;

/** Results on standard output, and progress on standard error. */
export class PlanningOutput {
  readonly #io: Io;
  readonly #secrets: Secrets;
  readonly #clock: Clock;
  readonly #paint: Paint;
  readonly #status?: ReturnType<typeof createLogUpdate>;

  constructor(io: Io, secrets: Secrets, clock: Clock) {
    this.#io = io;
    this.#secrets = secrets;
    this.#clock = clock;
    this.#paint = paintFor(io.stderr, io.env);
    if (io.stderr.isTTY && io.env.TERM !== "dumb") this.#status = createLogUpdate(io.stderr, { showCursor: true });
  }

  print(...lines: (OutputLine | string)[]): void {
    const { stdout, env } = this.#io;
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
    this.#status?.clear();
    this.#io.stderr.write(`${this.#paint("dim", this.#safe(text))}\n`);
  }

  readonly emit = (event: Event): void => {
    if (event.type === "notice" && event.level !== "debug") this.notice(event.text);
    if (event.type === "agent-paused") this.notice(`The agent "${event.agent}" is paused: ${event.why}`);
  };

  /** Says what is going on until `work` ends. A terminal also shows the time, and the last thing that `work` told. */
  async during<T>(activity: string, work: (tell: (detail: string) => void) => Promise<T>): Promise<T> {
    const status = this.#status;
    if (!status) {
      this.notice(`${activity}…`);
      return work(() => {});
    }
    const started = this.#clock.now();
    let [frame, detail] = [0, ""];
    const timer = setInterval(() => {
      const mark = this.#paint("cyan", FRAMES.charAt(frame++ % FRAMES.length));
      const rest = this.#paint("dim", `${formatDuration(this.#clock.now() - started)}  ${this.#safe(detail)}`);
      status(cliTruncate(`${mark}  ${this.#safe(activity)}  ${rest}`, (this.#io.stderr.columns || WIDEST) - 1));
    }, FRAME_MS);
    try {
      return await work((text) => (detail = text));
    } finally {
      clearInterval(timer);
      status.clear();
    }
  }

  #safe(text: string): string {
    return inline(this.#secrets.redact(text));
  }
}

/** The rest of a list item or an indented line stays under its first word. */
function wrap(row: string, width: number): string[] {
  if (row.length <= width) return [row];
  const lead = /^ {0,12}(?:(?:[-*]|\d+\.) (?:\[.\] )?)?/.exec(row)?.[0] ?? "";
  const parts = wrapAnsi(row.slice(lead.length), Math.max(width - lead.length, 20)).split("\n");
  return parts.map((part, index) => (index === 0 ? lead : " ".repeat(lead.length)) + part);
}
