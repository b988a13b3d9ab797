/** The text files that planning writes in the user's checkout. */
import { mkdir, readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { ifMissing, refuseLinkOut } from "../files.ts";
import { newlineOf } from "../providers/local/formats/lines.ts";

export const VISION = "ralph/vision.md";

/** A file that is there keeps its line endings and its byte order mark. */
export async function writeDocument(root: string, path: string, text: string): Promise<void> {
  await refuseLinkOut(root, path);
  const file = resolve(root, path);
  const old = (await readFile(file, "utf8").catch(ifMissing)) ?? "";
  const mark = old.startsWith("\uFEFF") ? "\uFEFF" : "";
  await mkdir(dirname(file), { recursive: true });
  await writeFileAtomic(file, mark + `${text.trim()}\n`.replace(/\r?\n/g, newlineOf(old)));
}
