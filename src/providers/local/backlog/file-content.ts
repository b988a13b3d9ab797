/** Reads and parses task files, from disk or from git. */
import { isUtf8 } from "node:buffer";
import { lstat, readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { LRUCache } from "lru-cache";
import { UserError } from "../../../errors.ts";
import { ifMissing } from "../../../files.ts";
import type { Git } from "../../../git/git.ts";
import type { Commit } from "../../../model/task.ts";
import { type OtherFormat, otherFormat } from "../formats/other-formats.ts";
import { MalformedFile } from "../formats/plan.ts";
import { parseTaskFile, type TaskFile } from "../formats/task-file.ts";
import type { FileProblem } from "./catalog.ts";

const KILOBYTES = 1000;
const SIZE_LIMIT = KILOBYTES * 1000;

/** Empty for a file that is gone, or that is no task file. */
export interface FileContent {
  file?: TaskFile;
  problem?: FileProblem;
  /** Set for a task file of a kind that Ralph does not read. */
  otherFormat?: OtherFormat;
}

export interface CommittedFile {
  path: string;
  mode: string;
  id: string;
  size: number;
}

export async function readFromDisk(root: string, path: string): Promise<FileContent> {
  const stats = await lstat(resolve(root, path)).catch(ifMissing);
  if (!stats) return {};
  if (!stats.isFile()) return unreadable(path, "The file is a link.", "Put the file itself in its place.");
  if (stats.size > SIZE_LIMIT) return tooLarge(path);
  const bytes = await readFile(resolve(root, path));
  return isUtf8(bytes) ? parseOnce(path, bytes.toString()) : notText(path);
}

/** The ordinary files at these paths. A path that ends in a slash stands for those in that folder. */
export async function listBlobs(git: Git, commit: Commit, paths: readonly string[]): Promise<CommittedFile[]> {
  const listing = await git.runCached(
    [commit],
    ["--literal-pathspecs", "ls-tree", "-z", "--long", commit, "--", ...paths],
  );
  return listing.split("\0").flatMap((line) => {
    const [, mode, id = "", size, path = ""] = /^(100\d+) blob (\S+) +(\d+)\t([^]+)/.exec(line) ?? [];
    return mode ? [{ path, mode, id, size: Number(size) }] : [];
  });
}

/** Reads all the blobs with one git process. A text whose size differs from its blob's was not UTF-8. */
export async function readBlobs(git: Git, blobs: readonly CommittedFile[]): Promise<Map<CommittedFile, FileContent>> {
  const small = blobs.filter(({ size }) => size <= SIZE_LIMIT);
  const separator = crypto.randomUUID();
  const input = small.map(({ id }) => id).join("\n");
  const output =
    small.length > 0 ? await git.run(["cat-file", `--batch=${separator}`], { input, keepNewline: true }) : "";
  const texts = output.split(separator).map((part) => part.slice(1, -1));
  return new Map(
    blobs.map((blob) => {
      if (blob.size > SIZE_LIMIT) return [blob, tooLarge(blob.path)];
      const text = texts[small.indexOf(blob) + 1] ?? "";
      return [blob, Buffer.byteLength(text) === blob.size ? parseOnce(blob.path, text) : notText(blob.path)];
    }),
  );
}

/** Turns a fault in a file's text into an error that names the file and the line. */
export function inFile<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof MalformedFile ? new UserError(`${path}:${error.line}: ${error.message}`, error.fix) : error;
  }
}

/** The last text that was parsed for each path. A run reads its files from disk at every step, and they rarely change. */
const lastParsed = new LRUCache<string, { text: string; content: FileContent }>({ max: 1000 });

function parseOnce(path: string, text: string): FileContent {
  const last = lastParsed.get(path);
  if (last?.text === text) return last.content;
  const content = parse(path, text);
  lastParsed.set(path, { text, content });
  return content;
}

function parse(path: string, text: string): FileContent {
  try {
    const file = parseTaskFile(text, path);
    return file ? { file } : { otherFormat: otherFormat(text.replace(/^\uFEFF/, "")) };
  } catch (error) {
    if (!(error instanceof MalformedFile)) throw error;
    return { problem: { path, line: error.line, text: error.message, fix: error.fix, fatal: true } };
  }
}

const unreadable = (path: string, text: string, fix: string): FileContent => ({
  problem: { path, text, fix, fatal: true },
});

const tooLarge = (path: string): FileContent =>
  unreadable(path, `The file is larger than the limit of ${KILOBYTES} kB.`, "Split it into several.");

const notText = (path: string): FileContent => unreadable(path, "The file is not UTF-8 text.", "Save it as UTF-8.");
