import { type Clock, systemClock } from "../clock.ts";
import type { Project } from "../config/project.ts";
import type { Emit } from "../events.ts";
import type { Io } from "../io.ts";
import { printable } from "../text/inert.ts";

/** What every command on a project starts from. */
export interface CommandContext {
  project: Project;
  /** File names on the command line are relative to its `cwd`. */
  io: Io;
  clock: Clock;
  signal: AbortSignal;
  /** Prints notices and drops other events, until a run's journal takes them. */
  emit: Emit;
}

export function commandContext(project: Project, io: Io, signal: AbortSignal): CommandContext {
  const emit: Emit = (event) => {
    if (event.type !== "notice" || event.level === "debug") return;
    io.stderr.write(`${project.secrets.redact(printable(event.text))}\n`);
  };
  return { project, io, clock: systemClock, signal, emit };
}
