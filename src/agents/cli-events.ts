/** What the CLIs' own events mean to Ralph. */
import * as z from "zod";
import type { Usage } from "../events.ts";
import { isTable } from "../text/parse.ts";
import type { AgentFailure } from "./failure.ts";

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

export type EventReader = (json: unknown) => CliEvent | CliEvent[];

/** A reader for the events of this type that fit `shape`. CLIs add events with every release, so others are ignored. */
export function on<Shape extends z.ZodRawShape>(
  type: string,
  shape: Shape,
  read: (event: z.infer<z.ZodObject<Shape>>) => CliEvent | CliEvent[],
): EventReader {
  const schema = z.object(shape);
  return (json) => {
    const event = isTable(json) && json.type === type && schema.safeParse(json).data;
    return event ? read(event) : [];
  };
}

export const totalUsage = (usage: Usage): CliEvent => ({ kind: "usage", usage, total: true });

/** The arguments that say what a tool works on, the most telling first. */
const SUBJECTS = ["command", "pattern", "path", "file_path", "filePath", "url", "query", "description"];

/** A tool's name with what it works on: `bash npm test`. */
export function toolUse(name: string, input: Record<string, unknown> = {}): CliEvent {
  const subject = SUBJECTS.map((key) => input[key]).find((value) => typeof value === "string");
  return { kind: "tool", text: subject ? `${name} ${subject}` : name };
}
