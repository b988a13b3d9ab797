/** A heartbeat file names a running process, so that other processes can tell whether it has died. */
import { readFileSync, rmSync, statSync, utimes, writeFileSync } from "node:fs";
import * as z from "zod";
import { ifMissing } from "../files.ts";
import { MINUTE } from "../text/units.ts";
import { parseJson } from "../text/parse.ts";
import { isAlive, ProcessIdentity, thisProcess } from "./identity.ts";

const BEAT_MS = MINUTE / 2;
const DEAD_AFTER_MS = 10 * MINUTE;

/** Version 0.1 wrote the identity's fields at the top level of a run lock. */
const Heartbeat = z.union([
  z.object({ process: ProcessIdentity }).transform(({ process }) => process),
  ProcessIdentity,
]);

/** Writes the file and keeps touching it. Returns the function that stops and removes the file. */
export function startHeartbeat(file: string): () => void {
  writeFileSync(file, `${JSON.stringify({ version: 1, process: thisProcess() })}\n`, { mode: 0o600 });
  const timer = setInterval(() => utimes(file, new Date(), new Date(), () => {}), BEAT_MS).unref();
  return () => {
    clearInterval(timer);
    rmSync(file, { force: true });
  };
}

/** Whether the file's process still runs. A process in another container cannot be seen, so the file's age decides. */
export function hasHeartbeat(file: string): boolean {
  return readHeartbeat(file, () => Date.now() - statSync(file).mtimeMs < DEAD_AFTER_MS);
}

/** Whether the file's process can be seen to run, which one in another container cannot. */
export const isSeenRunning = (file: string): boolean => readHeartbeat(file, () => false);

function readHeartbeat(file: string, ifUnseen: () => boolean): boolean {
  try {
    const identity = Heartbeat.safeParse(parseJson(readFileSync(file, "utf8"))).data;
    return (identity && isAlive(identity)) ?? ifUnseen();
  } catch (error) {
    return ifMissing(error as NodeJS.ErrnoException) ?? false;
  }
}
