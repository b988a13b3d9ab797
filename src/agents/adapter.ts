/** What Ralph must know about a coding agent's CLI. An adapter is data and pure functions: the runner does the rest. */
import type { z } from "zod";
import type { Usage } from "../events.ts";
import type { ProcessResult } from "../process/command.ts";
import type { AgentFailure } from "./failure.ts";

export interface SystemPrompt {
  text: string;
  mode: "append" | "replace";
}

/** One process of a CLI. */
export interface CliRequest {
  readOnly: boolean;
  /** Ralph's sandbox is around it. */
  sandboxed: boolean;
  model?: string;
  /** The user's extra arguments. */
  args: readonly string[];
  systemPrompt?: SystemPrompt;
  maxDollars?: number;
  /** The folder that it works in. */
  cwd: string;
  /** A private folder that lasts for this process. */
  folder: string;
  /** The user's variables. */
  env: NodeJS.ProcessEnv;
}

export interface Launch {
  args: string[];
  env?: Record<string, string>;
  /** Files to write first, by their path in the private folder. */
  files?: Record<string, string>;
}

/** What a line of a CLI's output says. */
export type CliEvent =
  /** `partial` text carries on from the text before it. */
  | { kind: "text"; text: string; partial?: boolean }
  | { kind: "tool"; text: string }
  /** A `total` replaces what was reported before. Anything else adds to it. */
  | { kind: "usage"; usage: Usage; total?: boolean }
  /** Without a message of its own, the text since the last tool is the final message. */
  | { kind: "finished"; message?: string }
  /** When the limit that it has met ends, in milliseconds. */
  | { kind: "resets"; at: number }
  /** It waits or retries, perhaps for hours. Ralph ends it unless it prints more within `patience` milliseconds. */
  | { kind: "stalled"; failure: AgentFailure; patience: number }
  | { kind: "failed"; failure: AgentFailure };

/** The folder in which a CLI keeps its login and settings. In the sandbox, each process gets a new one. */
export interface Profile {
  /** The variables that make the CLI use `folder` in place of the user's own. */
  redirect(folder: string): Record<string, string>;
  /** The user's files to bring along. */
  files(env: NodeJS.ProcessEnv, home: string): ProfileFile[];
}

export type ProfileFile = { from: string; to: string } & (
  | { kind: "settings"; omit: readonly string[] }
  /** A `shared` login is written in place, so that all lanes see a renewed token at once. Any other is a copy. */
  | { kind: "login"; shared: boolean }
);

export interface Adapter {
  program: string;
  /** The npm package that installs it. */
  package: string;
  /** How to give it a login that works in the sandbox. */
  loginRemedy: string;
  reportsDollars: boolean;
  replacesSystemPrompt: boolean;
  /** The user's variables that it needs. */
  variables: readonly string[];
  profile: Profile;
  launch(request: CliRequest): Launch;
  /** The prompt as the CLI must get it, where that is not as written. */
  input?(prompt: string, request: CliRequest): string;
  /** Reads one line of standard output, already parsed as JSON. */
  read(event: unknown): CliEvent[];
  /** Reads one line of standard error, for a CLI that keeps some failures out of its events. */
  readLog?(line: string): CliEvent[];
  /** Reads a file in the private folder that holds the totals. */
  usageFile?: { name: string; read(json: unknown): Usage | undefined };
  /** Why it ended, where that is missing from its events or clearer than what they `reported`. */
  diagnose?(ended: ProcessResult, reported: AgentFailure | undefined): AgentFailure | undefined;
  /** Finds out whether it has a login, without a call to a model. */
  probe: {
    launch(request: CliRequest): Launch;
    read(ended: ProcessResult, given: CliInputs): AgentFailure | undefined;
  };
}

/** What a CLI gets of the user's: the variables that reach it, and its parsed settings files. */
export interface CliInputs {
  env: NodeJS.ProcessEnv;
  settings: unknown[];
}

/** A reader for the events that fit `schema`. CLIs add events with every release, so others are passed over. */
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
