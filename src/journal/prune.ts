import { rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { ifMissing, namesIn } from "../files.ts";
import { heartbeatFile, runFolder, runIds } from "./layout.ts";
import { hasHeartbeat } from "../process/heartbeat.ts";

export interface StoredRun {
  id: string;
  bytes: number;
  /** When the run last wrote to its folder. */
  at: number;
}

const BUDGET = 500 * 2 ** 20;
/** Each run counts as at least this many bytes, so the budget also limits the number of runs. */
const SMALLEST_RUN = 2 ** 19;

/** The runs that are over, newest first. */
export async function pastRuns(stateDir: string): Promise<StoredRun[]> {
  const runs: StoredRun[] = [];
  for (const id of (await runIds(stateDir)).reverse()) {
    const folder = runFolder(stateDir, id);
    if (hasHeartbeat(heartbeatFile(folder))) continue;
    const paths = (await namesIn(folder)).map((name) => join(folder, name));
    const files = await Promise.all(paths.map((path) => stat(path).catch(ifMissing)));
    const bytes = files.reduce((sum, file) => sum + (file?.size ?? 0), 0);
    runs.push({ id, bytes, at: files.reduce((latest, file) => Math.max(latest, file?.mtimeMs ?? 0), 0) });
  }
  return runs;
}

export const removeRun = (stateDir: string, id: string): Promise<void> =>
  rm(runFolder(stateDir, id), { recursive: true, force: true });

/** Removes the oldest past runs until the rest fit the budget. `JournalWriter` limits the size of a live run. */
export async function prune(stateDir: string, budget = BUDGET): Promise<void> {
  let used = 0;
  for (const { id, bytes } of await pastRuns(stateDir)) {
    used += Math.max(bytes, SMALLEST_RUN);
    if (used > budget) await removeRun(stateDir, id);
  }
}
