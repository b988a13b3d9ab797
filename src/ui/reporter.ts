import type { Io } from "../io.ts";
import type { Clock } from "../clock.ts";
import type { Project } from "../config/project.ts";
import { messageOf } from "../errors.ts";
import { jsonLine, toEntry } from "../journal/entry.ts";
import type { Emit } from "../events.ts";
import { newRunId, runFolder } from "../journal/layout.ts";
import { prune } from "../journal/prune.ts";
import { applyEntry } from "../journal/apply-entry.ts";
import { emptyState } from "../journal/state.ts";
import { JournalWriter } from "../journal/writer.ts";
import { openDisplay } from "./terminal/display.ts";
import { linesFor, type Verbosity } from "./terminal/event-lines.ts";
import { printLines } from "./terminal/output.ts";
import { paintFor } from "./terminal/style.ts";
import { summary } from "./terminal/summary.ts";

export interface ReporterOptions extends Verbosity {
  json: boolean;
  clock: Clock;
}

export interface Reporter {
  /** Where the run's journal is. */
  folder: string;
  /** Never throws for a full disk or a failed notification. */
  emit: Emit;
  /** Call this after `run-ended`. It prints the summary, and waits a bounded time for notifications. */
  close(): Promise<void>;
}

/** Hands each event of a run to the journal, the terminal and the user's notifications. */
export async function openReporter(project: Project, io: Io, options: ReporterOptions): Promise<Reporter> {
  const { stateDir, secrets, config } = project;
  const { clock, json } = options;

  const state = emptyState(clock.wallTime());
  const folder = runFolder(stateDir, newRunId(clock.wallTime()));
  const journal = new JournalWriter(folder);
  const paint = paintFor(io.stderr, io.env);
  const display = await openDisplay(io, state, options, paint);

  /** A failure of the journal or of a notification is shown only on the terminal. */
  const warn = (text: string): void => {
    const entry = toEntry({ type: "notice", level: "warn", text }, clock.wallTime(), secrets);
    display.print(linesFor(entry, state, options, paint));
  };
  let warned = false;
  const record = (write: () => void): void => {
    try {
      write();
    } catch (error) {
      if (!warned) warn(`The run goes on, but its log will have gaps: ${messageOf(error)}`);
      warned = true;
    }
  };
  const pruned = prune(stateDir).catch((error: unknown) => warn(`Old logs were not removed: ${messageOf(error)}`));
  const notifies = config.notify.command || config.notify.webhook;
  const notifier = notifies ? new (await import("../notify/notifier.ts")).Notifier(project, clock, warn) : undefined;

  return {
    folder,
    emit(event) {
      const entry = toEntry(event, clock.wallTime(), secrets);
      record(() => journal.write(entry, state));
      if (json) io.stdout.write(jsonLine(entry));
      const lines = linesFor(entry, state, options, paint);
      applyEntry(state, entry);
      display.print(lines);
      notifier?.take(entry, state);
    },
    async close() {
      display.close();
      if (state.ended && !json) {
        const { outcome } = state.ended;
        // The summary does not explain an error, since the CLI prints it next, with its remedy.
        const lines = summary(state, outcome, paintFor(io.stdout, io.env), { explain: outcome !== "error" });
        printLines(io.stdout, io.stdout.isTTY ? ["", ...lines] : lines);
      }
      await Promise.all([pruned, notifier?.close()]);
      record(() => journal.close());
    },
  };
}
