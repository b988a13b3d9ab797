/** Asks an agent for JSON of a given shape, and finds that JSON in its final message. */
import * as z from "zod";
// Reaching this through `z.core` would keep all of zod, with its sixty locales, in the bundle.
import { toDotPath } from "zod/v4/core";
import { messageOf } from "../../errors.ts";
import { bound } from "../../text/bound.ts";
import { fenced } from "../../text/inert.ts";
import { quote } from "../../prompts/variables.ts";

/** Says what is wrong with an answer, in words that the agent can act on. */
export class UnusableAnswer extends Error {
  constructor(faults: readonly string[]) {
    super(bound(faults.join("\n"), 4000));
  }
}

export function refuseIfFaulty(faults: readonly string[]): void {
  if (faults.length > 0) throw new UnusableAnswer(faults);
}

/** This is appended to the mode's text, so that a user's override of the mode cannot contradict the schema. */
export function answerFormatPrompt(shape: z.ZodType): string {
  const { $schema: _, ...schema } = z.toJSONSchema(shape, { io: "input" });
  return `## Your final message

Answer with one JSON object that fits this JSON Schema, and with nothing else. A program reads it and does the writing.

${fenced(JSON.stringify(schema), "json")}`;
}

export const correctionPrompt = (
  message: string,
  { message: faults }: UnusableAnswer,
): string => `## Your last answer was refused

${quote(message, 60_000) || "It was empty."}

This is what was wrong with it. Answer again, in full.

${fenced(faults)}`;

const MAX_START_POSITIONS = 10;

/** Agents often put words or a code fence around their JSON. If there are several objects, the last is the answer. */
function findJson(message: string, clean: (text: string) => string): unknown {
  const starts = [message.search(/\{\s*["}]/), ...[...message.matchAll(/^\{/gm)].map(({ index }) => index)];
  // Only the last closing brace is tried, so that no part of a broken answer can pass for the whole.
  const end = ([...message.matchAll(/\}(?=[ `]*$)/gm)].at(-1)?.index ?? message.lastIndexOf("}")) + 1;
  // Models write null for a field that they leave out.
  const revive = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? clean(value) : (value ?? undefined);
  let fault: string | undefined;
  for (const start of starts.filter((index) => index >= 0).slice(0, MAX_START_POSITIONS)) {
    try {
      return JSON.parse(message.slice(start, end), revive);
    } catch (error) {
      fault ??= `It is not valid JSON: ${messageOf(error)}`;
    }
  }
  throw new UnusableAnswer([fault ?? "It holds no JSON object."]);
}

/** Passes every string of the answer through `clean`. Throws `UnusableAnswer`. */
export function readAnswer<Answer>(message: string, shape: z.ZodType<Answer>, clean: (text: string) => string): Answer {
  const { data, error } = shape.safeParse(findJson(message, clean));
  if (error) throw new UnusableAnswer(error.issues.map(({ path, message: fault }) => `${toDotPath(path)}: ${fault}`));
  return data;
}
