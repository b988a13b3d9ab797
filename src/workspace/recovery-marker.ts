import { existsSync, readFileSync, rmSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { Baseline } from "./snapshot.ts";

/** Lies beside a worktree while its files are work that has not been saved. */
const Tag = z.object({
  version: z.literal(1),
  tag: z.string(),
  baseline: Baseline,
  /** Ralph or a command of the project's is changing the files, so the work is the baseline's tree and no more. */
  settled: z.boolean(),
});
export type Tag = z.infer<typeof Tag>;

const fileOf = (worktree: string): string => `${worktree}.tag`;

export const isTagged = (worktree: string): boolean => existsSync(fileOf(worktree));

export const readTag = (worktree: string): Tag => Tag.parse(JSON.parse(readFileSync(fileOf(worktree), "utf8")));

export async function writeTag(worktree: string, tag: Tag | undefined): Promise<void> {
  if (tag) await writeFileAtomic(fileOf(worktree), JSON.stringify(tag));
  else rmSync(fileOf(worktree), { force: true });
}
