/** Reading and writing the files that people write. */
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { mkdir, readdir, readFile, realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, relative, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { UserError } from "./errors.ts";
import { resourceIn } from "./shortage.ts";
import { newlineOf, withLineFeeds } from "./text/parse.ts";

/** Pass this to `catch` to get undefined for a missing file. It throws any other error again. */
export function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code === "ENOENT" || error.code === "ENOTDIR") return undefined;
  throw error;
}

export const namesIn = async (folder: string): Promise<string[]> => (await readdir(folder).catch(ifMissing)) ?? [];

/** The text of a file, or "" if it is missing or private. */
export function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    // A file that the machine cannot open just now is not missing: a running process would be taken for dead.
    if (resourceIn((error as NodeJS.ErrnoException).code ?? "")) throw error;
    return "";
  }
}

/** Makes a path within `root` relative to it, and leaves any other path as it is. */
export function shorten(root: string, path: string): string {
  const inside = relative(root, path);
  return inside.split("/")[0] === ".." ? path : inside || ".";
}

/** Reads a text file, with plain line feeds and no byte order mark. Undefined if there is no such file. */
export async function readDocument(root: string, path: string, kilobytes = 1000): Promise<string | undefined> {
  const stats = await stat(resolve(root, path)).catch(ifMissing);
  if (!stats) return undefined;
  if (!stats.isFile()) throw new UserError(`${path} is not a file.`, "Name a text file.");
  if (stats.size > kilobytes * 1000) {
    throw new UserError(`${path} is larger than the limit of ${kilobytes} kB.`, "Shorten it, or split it up.");
  }
  const bytes = await readFile(resolve(root, path));
  if (!isUtf8(bytes) || bytes.includes(0)) throw new UserError(`${path} is not UTF-8 text.`, "Save it as UTF-8.");
  return withLineFeeds(new TextDecoder().decode(bytes));
}

/** Reads a file that the user did not name. It refuses a link out of the project, which could lead to their keys. */
export async function readOwnDocument(root: string, path: string, kilobytes?: number): Promise<string | undefined> {
  await refuseLinkOut(root, path);
  return readDocument(root, path, kilobytes);
}

/** An existing file keeps its line endings and its byte order mark. */
export async function writeDocument(root: string, path: string, text: string): Promise<void> {
  await refuseLinkOut(root, path);
  const file = resolve(root, path);
  const old = (await readFile(file, "utf8").catch(ifMissing)) ?? "";
  const mark = old.startsWith("\uFEFF") ? "\uFEFF" : "";
  await mkdir(dirname(file), { recursive: true });
  await writeFileAtomic(file, mark + `${text.trim()}\n`.replace(/\r?\n/g, newlineOf(old)));
}

export async function refuseLinkOut(root: string, path: string): Promise<void> {
  const real = await realpath(resolve(root, path)).catch(ifMissing);
  if (!real) return refuseLinkOut(root, dirname(path));
  const inside = shorten(await realpath(root), real);
  const fix = "Replace the link with a copy.";
  if (isAbsolute(inside) || inside.split("/").includes(".git")) {
    throw new UserError(`${path} is a link to ${real}, outside the project's files.`, fix);
  }
  // A link within the checkout could still lead to secrets, such as .env.
  if (/\.md$/i.test(path) && !/\.md$/i.test(inside)) {
    throw new UserError(`${path} is a link to ${inside}, which is no Markdown file.`, fix);
  }
}
