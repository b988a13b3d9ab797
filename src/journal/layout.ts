/** Where a run's files are: `<stateDir>/runs/<id>/`. Ids sort by the time at which the run started. */
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { namesIn } from "../files.ts";

const RUN_ID = /^\d{8}-\d{6}-\d{3}-[\da-f]{4}$/;
const PART = /^journal(?:\.(\d+))?\.jsonl$/;

export const runFolder = (stateDir: string, id: string): string => join(stateDir, "runs", id);
export const heartbeatFile = (folder: string): string => join(folder, "process.json");
export const partFile = (folder: string, part: number): string =>
  join(folder, part === 1 ? "journal.jsonl" : `journal.${part}.jsonl`);
export const promptFile = (folder: string, call: number): string => join(folder, `call-${call}.prompt.md`);
export const transcriptFile = (folder: string, call: number): string => join(folder, `call-${call}.transcript.jsonl`);

export function newRunId(at: number): string {
  const time = new Date(at).toISOString().replace(/[-:]/g, "").replace(/[TZ.]/g, "-");
  return time + randomBytes(2).toString("hex");
}

/** The ids of the stored runs, oldest first. */
export const runIds = async (stateDir: string): Promise<string[]> =>
  (await namesIn(join(stateDir, "runs"))).filter((name) => RUN_ID.test(name)).sort();

/** The numbers of the journal's parts that are still there, in order. */
export const partsIn = async (folder: string): Promise<number[]> =>
  (await namesIn(folder))
    .map((name) => PART.exec(name))
    .flatMap((match) => (match ? [Number(match[1] ?? 1)] : []))
    .sort((a, b) => a - b);
