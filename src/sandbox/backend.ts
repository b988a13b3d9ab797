import type { Project } from "../config/project.ts";
import type { ProcessSpec, ProcessResult } from "../process/command.ts";
import { findProgram } from "../process/find-program.ts";
import { homeInside, fileViewFor } from "./layout.ts";
import { folderHolds } from "./paths.ts";
import { registryFiles } from "./registries.ts";
import type { Job } from "./sandbox.ts";
import { installationOf, installedTools } from "./installed-tools.ts";
import type { FileView } from "./file-view.ts";

/** What has been prepared for one job, whatever the kind of sandbox. */
export interface JobSetup {
  env: Record<string, string>;
  /** The only ports outside that the job may connect to: its proxy's, and those of this machine that are open. */
  ports: readonly number[];
  /** A temporary folder that the job must be able to read. With a private loopback, it has a socket for each port. */
  folder: string;
  /** The job reads from and writes to the user's terminal. */
  terminal: boolean;
}

export interface WrappedJob {
  command: ProcessSpec;
  /** Removes what is left once the command has ended. */
  cleanUp?: () => Promise<unknown>;
  /** Whether the sandbox itself failed, so that the job never ran. */
  failedToStart: (ended: ProcessResult) => boolean;
}

/** One kind of sandbox: it turns a job into the command that runs it inside. */
export interface SandboxBackend {
  wrap(job: Job, setup: JobSetup): Promise<WrappedJob>;
  /** Whether each job has a loopback of its own, so that its ports are not the machine's. */
  privateLoopback: boolean;
  /** What the user should do if this sandbox cannot start. */
  remedy: string;
}

export const HOW_TO_TURN_OFF =
  'To run without a sandbox, set RALPH_SANDBOX=off, or sandbox = "off" in ~/.config/ralph/config.toml.';

/** Builds the file views of jobs that run this machine's tools. The tools are found once, before any job has run. */
export function hostFileViews(project: Project, extra: readonly string[] = []): (job: Job) => FileView {
  const tools = [...installedTools(project), ...registryFiles(homeInside(project.env)), ...extra];
  return (job) => {
    const program = findProgram(job.argv[0] ?? "", job.env?.PATH ?? project.env.PATH, job.cwd);
    // A program in the job's folder may be a link that an agent made.
    const needs = program && !folderHolds(job.cwd, program) ? installationOf(project, program) : [];
    return fileViewFor(project, job, [...tools, ...needs]);
  };
}
