/**
 * A daemon leaves its parent, its process group and its session, so a job is known by a mark that all of its processes
 * inherit. A person's own shell in the same folder does not carry it.
 */
import { createHash, randomInt } from "node:crypto";
import { resolve } from "node:path";
import type { ProcessSpec } from "./command.ts";
import { findProgram } from "./find-program.ts";
import { onLinux } from "./process-list.ts";

/** How the mark of every job in this folder begins. */
export function markerPrefix(folder: string): string {
  const digest = createHash("sha256").update(resolve(folder)).digest().readUInt32BE();
  return `7${String(digest).padStart(10, "0")}`;
}

/** Nineteen digits, which is as much as a resource limit holds. */
export const newMarker = (folder: string): string => `${markerPrefix(folder)}${randomInt(1e7, 1e8)}`;

/**
 * The mark is a variable and, on Linux, also the limit on file locks, which the kernel hands down but no longer
 * enforces. That one outlasts `env -i`, and servers that write their title over their environment.
 */
export function withMarker({ argv, cwd, env }: ProcessSpec, mark: string): ProcessSpec {
  const prlimit = onLinux ? findProgram("prlimit") : undefined;
  return {
    argv: prlimit ? [prlimit, `--locks=${mark}:`, "--", ...argv] : argv,
    cwd,
    env: { ...env, RALPH_JOB: mark },
  };
}
