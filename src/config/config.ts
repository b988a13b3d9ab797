/** The settings in force, after flags, variables, files and inference. Durations are in milliseconds. */
export interface Config {
  /** `owner/name`. Missing where there is no GitHub remote. */
  repo?: string;
  upstream?: string;
  base?: string;
  requireLabel?: string;
  skipLabels: string[];
  setup?: string;
  build?: string;
  test?: string;
  testFiles: string[];
  copy: string[];
  /** A fallback chain, never empty. */
  agent: string[];
  model?: string;
  reviewer: string[];
  reviewerModel?: string;
  review: "auto" | "comments" | "copilot";
  merge: boolean;
  revert: boolean;
  /** Undefined leaves it to git's settings and the project's rules. */
  signoff?: boolean;
  protect: string[];
  maxFixRounds: number;
  parallel: number;
  poll: number;
  agentTimeout: number;
  /** How long an agent that streams its progress may print nothing. */
  silenceTimeout: number;
  gateTimeout: number;
  checksTimeout: number;
  ignoreChecks: string[];
  trusted: string[];
  sandbox: "on" | "off" | "container";
  image?: string;
  /** Paths are absolute. */
  sandboxAllow: { read: string[]; write: string[]; env: string[]; hosts: string[] };
  notify: { command?: string; webhook?: string };
  /** An entry with `command` defines the user's own agent. One without it adjusts a built-in agent. */
  agents: Record<string, { command?: string[]; args: string[]; model?: string }>;
}
