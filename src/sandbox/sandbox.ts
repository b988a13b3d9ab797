import type { ProcessResult, Supervision } from "../process/command.ts";

/** A service that an agent calls, such as its model's API. */
export interface ModelProvider {
  /** Where it answers. A host may begin with `*.`, and a path is ignored. */
  urls: readonly string[];
  /** The variables that hold its keys. The job gets stand-ins, which become the keys on requests to `urls` alone. */
  keys: readonly string[];
}

/** What an agent may reach beyond its folder, the system's tools and the package registries. */
export interface AgentAccess {
  /** Absolute paths, seen inside where they are outside. Missing ones are skipped. */
  read: readonly string[];
  write: readonly string[];
  /** Names of the user's variables to pass in. A final `*` matches any ending. */
  env: readonly string[];
  providers?: readonly ModelProvider[];
  /** A new folder to use as the home, for a job that must see nothing that another has left. */
  freshHome?: string;
}

export const COMMAND_ROLES = ["setup", "build", "test", "hooks"] as const;
export type CommandRole = (typeof COMMAND_ROLES)[number];

export interface Job {
  argv: readonly string[];
  /** The folder that the job runs in, and may write to unless `readOnly`. */
  cwd: string;
  readOnly?: boolean;
  /** Variables to set on top of those that the sandbox passes in. */
  env?: Record<string, string>;
  /** Further paths that the job may read. */
  read?: readonly string[];
  /** Set for an agent's job. */
  agent?: AgentAccess;
  /** Which of the project's commands the job runs. It may reach the hosts that they have used on the bare target. */
  roles?: readonly CommandRole[];
  /** The job runs nothing but the target branch's own code, so it may reach the public internet. */
  bareTarget?: boolean;
}

export interface JobResult extends ProcessResult {
  /** What the job tried to reach and could not, each as an entry of `sandbox_allow.hosts`. */
  refusedHosts: string[];
}

/** Where the agent and the project's commands run. With `sandbox = "off"`, it only withholds GitHub's tokens. */
export interface Sandbox {
  /** Resolves once nothing that the job started is left running. */
  run(job: Job, supervision: Supervision): Promise<JobResult>;
  /** Runs the job on the user's terminal. */
  attach(job: Job, signal?: AbortSignal): Promise<{ exitCode: number; refusedHosts: string[] }>;
}
