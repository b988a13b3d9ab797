/** The text files that planning reads and writes in the user's checkout. */
import { isUtf8 } from "node:buffer";
import { mkdir, readFile, realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { UserError } from "../errors.ts";
import { shorten } from "../local/backlog/location.ts";
import { ifMissing } from "../local/missing.ts";

export const VISION = "ralph/vision.md";

const SIZE_LIMIT = 1024 * 1024;

/** With plain line feeds and no byte order mark. Undefined if there is no such file. */
export async function readDocument(root: string, path: string): Promise<string | undefined> {
  const stats = await stat(resolve(root, path)).catch(ifMissing);
  if (!stats) return undefined;
  if (!stats.isFile()) throw new UserError(`${path} is not a file.`, "Name a text file.");
  if (stats.size > SIZE_LIMIT) throw new UserError(`${path} is larger than the limit of 1 MiB.`, "Split it up.");
  const bytes = await readFile(resolve(root, path));
  if (!isUtf8(bytes) || bytes.includes(0)) throw new UserError(`${path} is not UTF-8 text.`, "Save it as UTF-8.");
  return new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
}

/** A file that the user did not name. A link in someone else's repository could lead anywhere. */
export async function readOwnDocument(root: string, path: string): Promise<string | undefined> {
  await refuseLinkOut(root, path);
  return readDocument(root, path);
}

/** A file that is there keeps its line endings and its byte order mark. */
export async function writeDocument(root: string, path: string, text: string): Promise<void> {
  await refuseLinkOut(root, path);
  const file = resolve(root, path);
  const old = (await readFile(file, "utf8").catch(ifMissing)) ?? "";
  const mark = old.startsWith("\uFEFF") ? "\uFEFF" : "";
  await mkdir(dirname(file), { recursive: true });
  await writeFileAtomic(file, mark + `${text.trim()}\n`.replace(/\r?\n/g, /\r?\n/.exec(old)?.[0] ?? "\n"));
}

async function refuseLinkOut(root: string, path: string): Promise<void> {
  const real = await realpath(resolve(root, path)).catch(ifMissing);
  if (!real) return refuseLinkOut(root, dirname(path));
  const inside = shorten(await realpath(root), real);
  if (!isAbsolute(inside) && !inside.split("/").includes(".git")) return;
  throw new UserError(`${path} is a link to ${real}, outside the project's files.`, "Replace the link with a copy.");
}
