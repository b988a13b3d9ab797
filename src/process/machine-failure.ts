/** Tells a job that failed because of the machine from one that failed by its own fault. */
import { statfs } from "node:fs/promises";
import { resourceIn, Shortage } from "../shortage.ts";
import type { ProcessResult } from "./command.ts";
import { mayPass, StartFailed } from "./start-retry.ts";

const MEGABYTE = 2 ** 20;
/** With less free space than this, any failure is put down to the disk. */
const FULL = MEGABYTE / 4;
/** A program that met a full disk may have removed its own files since, and so freed this much. */
const NEARLY_FULL = 256 * MEGABYTE;

/** A complaint from the programs that launch a job, or from a shell or runtime that could not fork or make a thread. */
const CANNOT_LAUNCH = /^(?:prlimit|bwrap|env|sandbox-exec): |\bfork\b|thread_create/i;

/** Throws if the job failed for lack of processes, memory or disk space, so that its task is not blamed. */
export async function throwIfMachineFailed(
  { how, exitCode, stdout, stderr, output }: ProcessResult,
  cwd: string,
): Promise<void> {
  if (how !== "exited" || exitCode === 0) return;
  // A job that has printed output has started, and to repeat it could cost money.
  const errors = stdout === "" ? stderr.split("\n") : [];
  const complaint = errors.find((line) => CANNOT_LAUNCH.test(line) && mayPass(line));
  if (complaint) throw new StartFailed(complaint);

  const disk = await statfs(cwd).catch(() => undefined);
  if (!disk?.blocks) return;
  const outOfFiles = disk.files > 0 && disk.ffree === 0;
  const limit = resourceIn(output) === "disk" ? NEARLY_FULL : FULL;
  if (outOfFiles || disk.bavail * disk.bsize < limit) throw new Shortage("disk", `there is no room left for ${cwd}`);
}
