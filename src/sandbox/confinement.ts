import type { Project } from "../config/project.ts";
import type { Command, Ended } from "../process/command.ts";
import { findProgram } from "../process/program.ts";
import { homeInside, layOut } from "./layout.ts";
import { within } from "./paths.ts";
import { registryFiles } from "./registries.ts";
import type { Job } from "./sandbox.ts";
import { installationOf, installedTools } from "./tools.ts";
import type { View } from "./view.ts";

export interface Confined {
  command: Command;
  /** Undoes what outlasts the command's processes. */
  release?: () => Promise<unknown>;
  /** Whether it was the confinement that failed, so that the job never ran. */
  refused?: (ended: Ended) => boolean;
}

/** One kind of sandbox: it turns a job into the command that runs it confined. */
export interface Confinement {
  /** `terminal` is set where the job reads from and writes to the user's own. */
  confine(job: Job, terminal: boolean): Promise<Confined>;
  /** What to do if it cannot start. */
  remedy: string;
}

export const TURN_OFF =
  'To run without a sandbox, set RALPH_SANDBOX=off, or sandbox = "off" in ~/.config/ralph/config.toml.';

/** Lays out jobs that run this machine's tools. The tools are found once, before any job has run. */
export function machineViews(project: Project, extra: readonly string[] = []): (job: Job) => View {
  const tools = [...installedTools(project), ...registryFiles(homeInside(project.env)), ...extra];
  return (job) => {
    const program = findProgram(job.argv[0] ?? "", job.env?.PATH ?? project.env.PATH, job.cwd);
    // A program in the job's folder may be a link that an agent made.
    const needs = program && !within(job.cwd, program) ? installationOf(project, program) : [];
    return layOut(project, job, [...tools, ...needs]);
  };
}

/** The words as one line for a POSIX shell. */
export const shellLine = (argv: readonly string[]): string =>
  argv.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`).join(" ");
