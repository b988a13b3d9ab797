/**
 * A daemon leaves its parent, its process group and its session, so a job is known by a marker that all of its processes
 * inherit. A person's own shell in the same folder does not carry it.
 */
import { createHash, randomInt } from "node:crypto";
import { resolve } from "node:path";
import type { ProcessSpec } from "./command.ts";
import { findProgram } from "./find-program.ts";
import { onLinux } from "./process-list.ts";

/** The digits with which the marker of every job in this folder begins. */
export function markerPrefix(folder: string): string {
  const digest = createHash("sha256").update(resolve(folder)).digest().readUInt32BE();
  return `7${String(digest).padStart(10, "0")}`;
}

/** A marker has nineteen digits, the most that fit in a resource limit. */
export const newMarker = (folder: string): string => `${markerPrefix(folder)}${randomInt(1e7, 1e8)}`;

/**
 * Sets the marker as a variable and, on Linux, as the limit on file locks, which children inherit and the kernel no
 * longer enforces. The limit survives `env -i`, and servers that write their title over their environment.
 */
export function withMarker({ argv, cwd, env }: ProcessSpec, marker: string): ProcessSpec {
  const prlimit = onLinux ? findProgram("prlimit") : undefined;
  return {
    argv: prlimit ? [prlimit, `--locks=${marker}:`, "--", ...argv] : argv,
    cwd,
    env: { ...env, RALPH_JOB: marker },
  };
}
