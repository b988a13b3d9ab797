/** What Ralph must know about a coding agent's CLI. An adapter is data and pure functions: the runner does the rest. */
import type { Usage } from "../events.ts";
import type { AgentCall } from "../model/ports/agent.ts";
import type { ProcessResult } from "../process/command.ts";
import type { ModelProvider } from "../sandbox/sandbox.ts";
import type { CliEvent, EventReader } from "./cli-events.ts";
import type { AgentFailure } from "./failure.ts";

export interface SystemPrompt {
  text: string;
  mode: "append" | "replace";
}

/** What one process of a CLI is asked to do. */
export interface CliRequest extends Pick<AgentCall, "role" | "readOnly" | "cwd" | "maxDollars"> {
  /** Whether the CLI runs inside Ralph's sandbox. */
  sandboxed: boolean;
  model?: string;
  /** The user's extra arguments. */
  args: readonly string[];
  /** `file` holds the text while the process runs. */
  systemPrompt?: SystemPrompt & { file: string };
  /** The call folder, which is private to this process and removed after it. */
  folder: string;
  /** A folder outside `cwd` that the CLI must be allowed to read. */
  attachmentFolder?: string;
  /** The user's variables. */
  env: NodeJS.ProcessEnv;
}

export interface Launch {
  args: string[];
  env?: Record<string, string>;
}

/** A folder in which a CLI keeps its login or settings. In the sandbox, each process gets a copy of the files named. */
export interface ProfileFolder {
  /** The variable that names the folder. */
  variable: string;
  /** Where the folder is within the user's home, if the variable is not set. */
  inHome: string;
  /** Where the copy goes within the temporary profile, for a CLI with several folders. */
  subfolder?: string;
  login?: string;
  settings?: readonly string[];
  /** The keys that the copies of the settings go without. `a.b` is the key `b` of the table `a`. */
  omit?: readonly string[];
}

export interface Adapter {
  program: string;
  /** The npm package that installs it. */
  package: string;
  /** How to give the CLI a login that works in the sandbox. */
  loginRemedy: string;
  /** The variables that log it in on a machine with no stored login. Any one of them will do. */
  loginVariables: readonly string[];
  reportsDollars: boolean;
  replacesSystemPrompt: boolean;
  /** The user's variables that the CLI needs. */
  variables: readonly string[];
  profile: readonly ProfileFolder[];
  /** The services that the CLI calls, as the user has set it up. The sandbox opens these to it, and no others. */
  providers(inputs: CliInputs): ModelProvider[];
  /** Hosts that the CLI calls unasked, as for telemetry, and works without. Their refusal is not reported. */
  optionalHosts?: readonly string[];
  /** For a CLI that unpacks its program as it starts: arguments that do only that, and the variable that says where. */
  unpacks?: { args: readonly string[]; variable: string };
  launch(request: CliRequest): Launch;
  /** Rewrites the prompt, for a CLI that would not take it literally. */
  input?(prompt: string, request: CliRequest): string;
  /** Each gets every line of standard output, parsed as JSON. */
  readers: readonly EventReader[];
  /** Reads one line of standard error, for a CLI that keeps some failures out of its events. */
  readLog?(line: string): CliEvent[];
  /** Reads a file in the call folder in which the CLI writes its total usage. */
  usageFile?: { name: string; read(json: unknown): Usage | undefined };
  /** Finds the failure in the exit code or standard error, where events lack it or `reported` it less clearly. */
  diagnose?(ended: ProcessResult, reported: AgentFailure | undefined): AgentFailure | undefined;
  /** Finds out whether the CLI has a login, without calling a model. */
  probe: {
    launch(request: CliRequest): Launch;
    read(ended: ProcessResult, inputs: CliInputs): AgentFailure | undefined;
  };
}

/** The user's variables, and the CLI's files of settings and logins, parsed. */
export interface CliInputs {
  env: NodeJS.ProcessEnv;
  settings: unknown[];
  logins: unknown[];
}

/** The flag with its value, or nothing where there is no value. */
export const option = (flag: string, value: string | number | undefined): string[] =>
  value === undefined ? [] : [flag, String(value)];
