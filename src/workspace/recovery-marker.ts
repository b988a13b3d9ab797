import { existsSync, readFileSync, rmSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { Baseline } from "./snapshot.ts";

/** A file that lies beside a worktree for as long as the worktree holds unsaved work. */
const RecoveryMarker = z.object({
  version: z.literal(1),
  /** What the engine needs to know to save the work. */
  tag: z.string(),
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
  if (marker) await writeFileAtomic(fileOf(worktree), JSON.stringify(marker));
  else rmSync(fileOf(worktree), { force: true });
}
