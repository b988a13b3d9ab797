import type { ProcessResult, Supervision } from "../process/command.ts";

/** What an agent may reach beyond its folder, the system's tools and the sandbox's own home. */
export interface AgentAccess {
  /** Absolute paths, seen inside where they are outside. Missing ones are skipped. */
  read: readonly string[];
  write: readonly string[];
  /** Names of the user's variables to pass in. A final `*` matches any ending. */
  env: readonly string[];
}

export interface Job {
  argv: readonly string[];
  /** The folder that the job runs in, and may write to unless `readOnly`. */
  cwd: string;
  readOnly?: boolean;
  /** Variables to set on top of those that the sandbox passes in. */
  env?: Record<string, string>;
  /** Further paths that the job may read. */
  read?: readonly string[];
  /** Set for an agent's job. It also gives the job the agents' home, which the project's commands never see. */
  agent?: AgentAccess;
}

/** Where the agent and the project's commands run. With `sandbox = "off"`, it only withholds GitHub's tokens. */
export interface Sandbox {
  /** Resolves once nothing that the job started is left running. */
  run(job: Job, supervision: Supervision): Promise<ProcessResult>;
  /** Runs the job on the user's terminal, and returns its exit code. */
  attach(job: Job, signal?: AbortSignal): Promise<number>;
}
