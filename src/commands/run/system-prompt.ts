import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { SystemPrompt } from "../../agents/adapter.ts";
import { UserError } from "../../errors.ts";
import { readDocument } from "../../files.ts";
import { looksLikePath } from "../../providers/local/prompt/request.ts";

const KILOBYTES = 100;

/** `argument` is the text itself, or the name of a file that holds it. */
export async function readSystemPrompt(
  cwd: string,
  argument: string | undefined,
  mode: SystemPrompt["mode"] | undefined,
): Promise<SystemPrompt | undefined> {
  if (argument === undefined) {
    if (mode)
      throw new UserError("--system-prompt-mode has no prompt to apply to.", "Add --system-prompt, or drop it.");
    return undefined;
  }
  // existsSync never throws, so an argument that is too long for a file name counts as text.
  const isFile = argument.trim() !== "" && existsSync(resolve(cwd, argument));
  if (!isFile && looksLikePath(argument.trim())) {
    throw new UserError(`--system-prompt names no file: ${argument}`, "Check the name, or give a sentence in quotes.");
  }
  const text = (isFile ? await readDocument(cwd, argument, KILOBYTES) : argument)?.trim();
  if (!text) throw new UserError("The system prompt is empty.", "Write it, or drop --system-prompt.");
  if (Buffer.byteLength(text) > KILOBYTES * 1000) {
    throw new UserError(`The system prompt is longer than the limit of ${KILOBYTES} kB.`, "Shorten it.");
  }
  return { text, mode: mode ?? "append" };
}
