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
  /** Prints a result on standard output, without secrets or terminal escapes. */
  print: (text: string) => void;
  /** Prints progress on standard error, without secrets or terminal escapes. */
  printProgress: (text: string) => void;
  /** Prints notices and drops other events, until a run's journal takes them. */
  emit: Emit;
}

export function commandContext(project: Project, io: Io, signal: AbortSignal): CommandContext {
  const printer = (stream: NodeJS.WriteStream) => (text: string) =>
    void stream.write(`${project.secrets.redact(printable(text))}\n`);
  const printProgress = printer(io.stderr);
  const emit: Emit = (event) => {
    if (event.type === "notice" && event.level !== "debug") printProgress(event.text);
  };
  return { project, io, clock: systemClock, signal, print: printer(io.stdout), printProgress, emit };
}
