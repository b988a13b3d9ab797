/** What Ralph must know about a coding agent's CLI. An adapter is data and pure functions: the runner does the rest. */
import type { z } from "zod";
import type { Usage } from "../events.ts";
import type { ProcessResult } from "../process/command.ts";
import type { ModelProvider } from "../sandbox/sandbox.ts";
import type { AgentFailure } from "./failure.ts";

export interface SystemPrompt {
  text: string;
  mode: "append" | "replace";
}

/** What one process of a CLI is asked to do. */
export interface CliRequest {
  role: "author" | "reviewer";
  readOnly: boolean;
  /** Whether the CLI runs inside Ralph's sandbox. */
  sandboxed: boolean;
  model?: string;
  /** The user's extra arguments. */
  args: readonly string[];
  /** `file` holds the text while the process runs. */
  systemPrompt?: SystemPrompt & { file: string };
  maxDollars?: number;
  /** The folder that the agent works in. */
  cwd: string;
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

/** What a line of a CLI's output says. */
export type CliEvent =
  /** `partial` text is appended to the text before it. */
  | { kind: "text"; text: string; partial?: boolean }
  | { kind: "tool"; text: string }
  /** A `total` replaces the usage reported so far. Other usage is added to it. */
  | { kind: "usage"; usage: Usage; total?: boolean }
  /** If `message` is missing, the text since the last tool is the final message. */
  | { kind: "finished"; message?: string }
  /** The time at which the rate limit that the CLI has hit ends, in epoch milliseconds. */
  | { kind: "resets"; at: number }
  /** The CLI waits or retries, perhaps for hours. Ralph stops it unless it prints more within `graceMs`. */
  | { kind: "stalled"; failure: AgentFailure; graceMs: number }
  /** The CLI has cut the work short, and may yet report success. */
  | { kind: "cut-short"; failure: AgentFailure }
  | { kind: "failed"; failure: AgentFailure };

/** The folder in which a CLI keeps its login and settings. In the sandbox, each process gets a new one. */
export interface Profile {
  /** The variables that make the CLI use `folder` in place of the user's own. */
  redirect(folder: string): Record<string, string>;
  /** The user's files to copy into that folder. */
  files(env: NodeJS.ProcessEnv, home: string): ProfileFile[];
}

export type ProfileFile = { from: string; to: string } & (
  { kind: "settings"; omit: readonly string[] } | { kind: "login" }
);

export interface Adapter {
  program: string;
  /** The npm package that installs it. */
  package: string;
  /** How to give the CLI a login that works in the sandbox. */
  loginRemedy: string;
  reportsDollars: boolean;
  replacesSystemPrompt: boolean;
  /** The user's variables that the CLI needs. */
  variables: readonly string[];
  profile: Profile;
  /** The services that the CLI calls, as the user has set it up. The sandbox opens these to it, and no others. */
  providers(inputs: CliInputs): ModelProvider[];
  /** Hosts that the CLI calls unasked, as for telemetry, and works without. Their refusal is not reported. */
  optionalHosts?: readonly string[];
  /** For a CLI that unpacks its program as it starts: arguments that do only that, and the variable that says where. */
  unpacks?: { args: readonly string[]; variable: string };
  launch(request: CliRequest): Launch;
  /** Rewrites the prompt, for a CLI that would not take it literally. */
  input?(prompt: string, request: CliRequest): string;
  /** Reads one line of standard output, already parsed as JSON. */
  read(event: unknown): CliEvent[];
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

/** A reader for the events that fit `schema`. CLIs add events with every release, so any others are ignored. */
export function eventReader<Event>(schema: z.ZodType<Event>, read: (event: Event) => CliEvent[]): Adapter["read"] {
  return (json) => {
    const parsed = schema.safeParse(json);
    return parsed.success ? read(parsed.data) : [];
  };
}

/** The flag with its value, or nothing where there is no value. */
export const option = (flag: string, value: string | number | undefined): string[] =>
  value === undefined ? [] : [flag, String(value)];

const SUBJECTS = ["command", "pattern", "path", "file_path", "filePath", "url", "query", "description"];

/** A tool's name with what it works on: `bash npm test`. */
export function toolUse(name: string, input: Record<string, unknown> = {}): CliEvent {
  const subject = SUBJECTS.map((key) => input[key]).find((value) => typeof value === "string");
  return { kind: "tool", text: subject ? `${name} ${subject}` : name };
}
