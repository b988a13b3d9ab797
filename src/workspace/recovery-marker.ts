import { existsSync, readFileSync, rmSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import { WorktreeTag } from "../model/progress.ts";
import { Baseline } from "./snapshot.ts";

/** The marker holds the tag as JSON text, which has a version of its own. */
const StoredTag = z.codec(z.string(), WorktreeTag, {
  decode: (text) => WorktreeTag.extend({ version: z.literal(1) }).parse(JSON.parse(text)),
  encode: (tag) => JSON.stringify({ version: 1, ...tag }),
});

/** A file that lies beside a worktree for as long as the worktree holds unsaved work. */
const RecoveryMarker = z.object({
  version: z.literal(1),
  tag: StoredTag,
  baseline: Baseline,
  /** True while Ralph or a project command changes the files. The work is then exactly the baseline's tree. */
  settled: z.boolean(),
});
export type RecoveryMarker = z.infer<typeof RecoveryMarker>;

const fileOf = (worktree: string): string => `${worktree}.tag`;

export const hasUnsavedWork = (worktree: string): boolean => existsSync(fileOf(worktree));

export const readRecoveryMarker = (worktree: string): RecoveryMarker =>
  RecoveryMarker.parse(JSON.parse(readFileSync(fileOf(worktree), "utf8")));

export async function writeRecoveryMarker(worktree: string, marker: RecoveryMarker | undefined): Promise<void> {
  if (marker) await writeFileAtomic(fileOf(worktree), JSON.stringify(RecoveryMarker.encode(marker)));
  else rmSync(fileOf(worktree), { force: true });
}
