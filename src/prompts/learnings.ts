import { join } from "node:path";
import { readOwnDocument } from "../files.ts";
import type { Git } from "../git/git.ts";
import { LEARNINGS } from "../model/prompt.ts";
import type { Commit } from "../model/task.ts";
import { bound } from "../text/bound.ts";
import { markdownFiles } from "./modes.ts";

const NOTE_LIMIT = 1200;
const TOTAL_LIMIT = 6000;

/** Reads the notes from the target branch, which may be ahead of the checkout, and then those only in the checkout. */
export async function readLearnings(root: string, git: Git, target: Commit): Promise<string[]> {
  const notes = new Map<string, string>();
  // With no match, git exits 1 and prints nothing.
  const grep = ["grep", "-I", "-z", "--no-color", "--no-line-number", "--no-column", "-e", "", target, "--", LEARNINGS];
  for (const line of (await git.attempt(grep)).stdout.split("\n")) {
    const [name = "", text] = line.split("\0");
    const path = name.slice(target.length + 1);
    if (text !== undefined) notes.set(path, `${notes.get(path) ?? ""}${text}\n`);
  }
  for (const file of await markdownFiles(join(root, LEARNINGS))) {
    const path = `${LEARNINGS}/${file}`;
    // Agents write these, so one that cannot be read must not stop every later task.
    if (!notes.has(path)) notes.set(path, (await readOwnDocument(root, path).catch(() => undefined)) ?? "");
  }
  return [...notes.values()];
}

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}_]{4,}/gu));

/** The notes that share the most words with the task, best first, up to the first that no longer fits. */
export function selectLearnings(notes: readonly string[], task: string): string {
  const wanted = wordsOf(task);
  const ranked = notes
    .map((note) => bound(note.trim(), NOTE_LIMIT))
    .map((note) => ({ note, score: [...wordsOf(note)].filter((word) => wanted.has(word)).length }))
    .sort((a, b) => b.score - a.score);
  let room = TOTAL_LIMIT;
  return ranked.flatMap(({ note }) => (note && (room -= note.length) >= 0 ? [note] : [])).join("\n\n");
}
