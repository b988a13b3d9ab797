/** Keeps what a run has spent of --max-cost on disk, so that the same command after a crash does not spend it again. */
import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import { UserError } from "../../errors.ts";
import { ifMissing } from "../../files.ts";
import type { Spending } from "../../model/ports/state.ts";
import { isSeenRunning, startHeartbeat } from "../../process/heartbeat.ts";
import { parseJson } from "../../text/parse.ts";

const Spent = z.object({ version: z.literal(1), dollars: z.number().nonnegative() });

/** Each run writes `<id>.json`, beside a heartbeat `<id>.owner` that tells whether it still runs. */
export class SpendingFile implements Spending {
  readonly before: number = 0;
  readonly #folder: string;
  readonly #file: string;
  readonly #stopHeartbeat: () => void;

  /** Runs with an equal `command`, compared as JSON, continue one budget. */
  constructor(stateDir: string, command: unknown) {
    const digest = createHash("sha256").update(JSON.stringify(command)).digest("hex").slice(0, 16);
    this.#folder = join(stateDir, "spending", digest);
    this.#file = join(this.#folder, `${randomUUID()}.json`);
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    this.#stopHeartbeat = startHeartbeat(heartbeatOf(this.#file));
    if (this.#takeOverStoppedRun()) this.before = this.#read();
  }

  record(dollars: number): void {
    writeFileAtomic.sync(this.#file, `${JSON.stringify({ version: 1, dollars })}\n`);
  }

  /** Unless the run ended by itself, the record stays for the next one. */
  close({ endedByItself }: { endedByItself: boolean }): void {
    if (endedByItself) rmSync(this.#file, { force: true });
    this.#stopHeartbeat();
  }

  /** Renaming is atomic, so of two runs that start together only one continues a stopped run. */
  #takeOverStoppedRun(): boolean {
    const files = readdirSync(this.#folder).filter((name) => name.endsWith(".json"));
    for (const file of files.map((name) => join(this.#folder, name))) {
      // A container that is restarted finds a fresh heartbeat from its earlier self, and must not spend the money anew.
      if (isSeenRunning(heartbeatOf(file))) continue;
      try {
        renameSync(file, this.#file);
      } catch (error) {
        ifMissing(error as NodeJS.ErrnoException);
        continue;
      }
      rmSync(heartbeatOf(file), { force: true });
      return true;
    }
    return false;
  }

  #read(): number {
    const spent = Spent.safeParse(parseJson(readFileSync(this.#file, "utf8"))).data;
    if (spent) return spent.dollars;
    this.#stopHeartbeat();
    throw new UserError(
      `The record of what this command has spent is damaged, or was written by a newer Ralph: ${this.#file}`,
      "Delete it to start with the whole of --max-cost.",
    );
  }
}

const heartbeatOf = (file: string): string => file.replace(/\.json$/, ".owner");

export const describeEarlierSpending = (dollars: number): string =>
  `This command was cut off after spending about $${dollars.toFixed(2)}, which counts against --max-cost. ` +
  "Another amount starts a new budget.";
