/** A run's folder names its process for as long as the run lasts. */
import { rmSync, writeFileSync } from "node:fs";
import { readFile, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { ifMissing } from "../files.ts";
import { isAlive, ProcessIdentity, thisProcess } from "../process/identity.ts";
import { parseJson } from "../text/parse.ts";

const Owner = z.object({ process: ProcessIdentity });

/** A process in another container cannot be looked at, so it touches its file this often. */
const HEARTBEAT_MS = 60_000;
const MISSED_BEATS = 10;

const ownerFile = (folder: string): string => join(folder, "process.json");

/** Returns the function that gives the folder up. */
export function own(folder: string): () => void {
  const file = ownerFile(folder);
  writeFileSync(file, `${JSON.stringify({ version: 1, process: thisProcess() })}\n`, { mode: 0o600 });
  const beat = (): void => void utimes(file, new Date(), new Date()).catch(() => undefined);
  const timer = setInterval(beat, HEARTBEAT_MS).unref();
  return () => {
    clearInterval(timer);
    rmSync(file, { force: true });
  };
}

export async function isLive(folder: string): Promise<boolean> {
  const file = ownerFile(folder);
  const found = await Promise.all([readFile(file, "utf8"), stat(file)]).catch(ifMissing);
  if (!found) return false;
  const [text, { mtimeMs }] = found;
  const owner = Owner.safeParse(parseJson(text)).data;
  return (owner && isAlive(owner.process)) ?? Date.now() - mtimeMs < HEARTBEAT_MS * MISSED_BEATS;
}
