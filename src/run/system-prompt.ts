import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import type { SystemPrompt } from "../agents/adapter.ts";
import { UserError } from "../errors.ts";
import { looksLikePath } from "../local/prompt/request.ts";
import { readText } from "../prompts/modes.ts";

const SIZE_LIMIT = 100_000;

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
  const path = resolve(cwd, argument);
  const file = await stat(path).catch(() => undefined);
  if (!file?.isFile() && looksLikePath(argument.trim())) {
    throw new UserError(`--system-prompt names no file: ${argument}`, "Check the name, or give a sentence in quotes.");
  }
  if ((file?.isFile() ? file.size : Buffer.byteLength(argument)) > SIZE_LIMIT) {
    throw new UserError(`The system prompt is longer than the limit of ${SIZE_LIMIT / 1000} kB.`, "Shorten it.");
  }
  const text = (file?.isFile() ? await readText(path) : argument).trim();
  if (!text) throw new UserError("The system prompt is empty.", "Write it, or drop --system-prompt.");
  if (text.includes("\0")) throw new UserError(`${argument} is not UTF-8 text.`, "Save it as UTF-8.");
  return { text, mode: mode ?? "append" };
}
