import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { jsonLine } from "./entry.ts";
import type { JournalEntry } from "../events.ts";
import { heartbeatFile, partFile, promptFile, transcriptFile } from "./layout.ts";
import { startHeartbeat } from "../process/heartbeat.ts";
import { checkpointOf, type RunState } from "./state.ts";

/** In bytes. A run keeps two parts of its journal, and the files of as many of its latest calls as fit. */
export interface JournalLimits {
  part: number;
  calls: number;
  transcript: number;
}

const MEGABYTE = 2 ** 20;
const LIMITS: JournalLimits = { part: 32 * MEGABYTE, calls: 192 * MEGABYTE, transcript: 4 * MEGABYTE };

/** Writes one run's folder. Writes are synchronous, so that whatever was shown survives a kill. */
export class JournalWriter {
  readonly #folder: string;
  readonly #limits: JournalLimits;
  #release?: () => void;
  /** The last write failed, and may have left half a line. */
  #torn = false;
  #part = { number: 1, size: 0 };
  /** The size of each call's files, oldest first. */
  readonly #calls = new Map<number, number>();
  #callsSize = 0;

  constructor(folder: string, limits = LIMITS) {
    this.#folder = folder;
    this.#limits = limits;
  }

  /** `before` is the state without this entry. Throws if the disk refuses, and can be called again afterwards. */
  write(entry: JournalEntry, before: RunState): void {
    this.#release ??= this.#open();
    if (entry.type === "agent-acted") return this.#transcribe(entry.call, jsonLine(entry));
    if (this.#part.size > this.#limits.part) this.#startPart(before);
    if (entry.type !== "call-started") return this.#record(jsonLine(entry));
    const { prompt, ...rest } = entry;
    // The prompt comes first, for a reader that is following. The entry matters more, should the prompt not fit.
    try {
      this.#keep(entry.call, promptFile(this.#folder, entry.call), prompt);
    } finally {
      this.#record(jsonLine(rest));
    }
  }

  close(): void {
    this.#release?.();
  }

  #open(): () => void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    return startHeartbeat(heartbeatFile(this.#folder));
  }

  #record(text: string): void {
    const whole = this.#torn ? `\n${text}` : text;
    this.#torn = true;
    this.#part.size += append(partFile(this.#folder, this.#part.number), whole);
    this.#torn = false;
  }

  #startPart(state: RunState): void {
    const number = this.#part.number + 1;
    rmSync(partFile(this.#folder, number - 2), { force: true });
    append(partFile(this.#folder, number), (this.#torn ? "\n" : "") + jsonLine(checkpointOf(state)));
    this.#part = { number, size: 0 };
  }

  #transcribe(call: number, text: string): void {
    if ((this.#calls.get(call) ?? 0) > this.#limits.transcript) return;
    this.#keep(call, transcriptFile(this.#folder, call), text);
  }

  #keep(call: number, file: string, text: string): void {
    const size = append(file, text);
    this.#calls.set(call, (this.#calls.get(call) ?? 0) + size);
    this.#callsSize += size;
    for (const [oldest, freed] of this.#calls) {
      if (this.#callsSize <= this.#limits.calls) return;
      rmSync(promptFile(this.#folder, oldest), { force: true });
      rmSync(transcriptFile(this.#folder, oldest), { force: true });
      this.#calls.delete(oldest);
      this.#callsSize -= freed;
    }
  }
}

function append(file: string, text: string): number {
  appendFileSync(file, text, { mode: 0o600 });
  return Buffer.byteLength(text);
}
