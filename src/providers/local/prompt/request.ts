import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { UserError } from "../../../errors.ts";
import { readDocument, shorten } from "../../../files.ts";
import { TASK_KILOBYTES } from "../../../prompts/variables.ts";
import { oneLine } from "../../../text/bound.ts";
import { withLineFeeds } from "../../../text/parse.ts";
import { noSuchFile } from "../backlog/location.ts";
import { splitFrontMatter } from "../formats/markdown.ts";

const TITLE_LIMIT = 72;
/** Chinese, Japanese, Thai and their neighbours put no spaces between the words of a sentence. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const DOCUMENT = /\.(md|markdown|txt|json|ya?ml|rst)$/i;

/** What the user asked for. */
export interface PromptRequest {
  title: string;
  text: string;
  /** The file that it came from. */
  path?: string;
}

export async function readRequest(root: string, cwd: string, argument: string): Promise<PromptRequest> {
  const absolute = resolve(cwd, argument);
  // Any failure of stat, such as a name that is too long, means that the argument is a prompt.
  const stats = argument.trim() ? await stat(absolute).catch(() => undefined) : undefined;
  if (!stats) {
    if (!looksLikePath(argument.trim())) return request("The prompt", argument);
    throw await noSuchFile(root, absolute, 'A prompt is a sentence in quotes: ralph run "Add a search box".');
  }
  const path = shorten(root, absolute);
  if (!stats.isFile())
    throw new UserError(`${path} is not a file.`, `For a folder of task files: ralph run --local ${path}`);
  return { ...request(path, (await readDocument(root, path, TASK_KILOBYTES)) ?? ""), path };
}

/** "Fix the typo in README.md" is a prompt. "my notes.md" and "docs/the big plan.md" are names of files. */
export function looksLikePath(argument: string): boolean {
  const words = argument.split(/\s+/);
  if (!argument || argument.includes("\n")) return false;
  if (words.length === 1) return DOCUMENT.test(argument) || !UNSPACED.test(argument);
  const [first = "", second = ""] = words;
  const isInstruction = /^(add|create|delete|fix|implement|improve|remove|rewrite|translate|update|write)$/i.test(
    first,
  );
  return (
    DOCUMENT.test(argument) && (first.includes("/") || (words.length === 2 && !isInstruction && !second.includes("/")))
  );
}

function request(what: string, written: string): PromptRequest {
  if (Buffer.byteLength(written) > TASK_KILOBYTES * 1000) {
    const fix = "Commit the details as a file, and refer to it in a shorter prompt.";
    throw new UserError(`${what} is longer than the limit of ${TASK_KILOBYTES} kB.`, fix);
  }
  const text = withLineFeeds(written).trim();
  if (!text) throw new UserError(`${what} is empty.`, "Say what the agent is to do.");
  const [first = ""] = (splitFrontMatter(text).markdown.trim() || text).split("\n");
  return { title: oneLine(first.replace(/^#+\s+/, ""), TITLE_LIMIT), text };
}
