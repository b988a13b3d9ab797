import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { jsonLine } from "./entry.ts";
import type { AgentAction, JournalEntry, JournalEntryOf } from "../events.ts";
import { heartbeatFile, partFile, promptFile, transcriptFile } from "./layout.ts";
import { startHeartbeat } from "../process/heartbeat.ts";
import { checkpointOf, type RunState } from "./state.ts";

/** Sizes in bytes. A run keeps two parts of its journal, and the files of as many of its latest calls as fit. */
export interface JournalLimits {
  part: number;
  calls: number;
  transcript: number;
}

const MEGABYTE = 2 ** 20;
const LIMITS: JournalLimits = { part: 32 * MEGABYTE, calls: 192 * MEGABYTE, transcript: 4 * MEGABYTE };
const TRANSCRIPT_FULL: AgentAction = { kind: "text", text: "[… the log keeps no more of this transcript …]" };

/** Writes one run's folder. Writes are synchronous, so that whatever was shown survives a kill. */
export class JournalWriter {
  #release?: () => void;
  /** A failed write may have left half a line, so the next write starts a new one. */
  #lastWriteFailed = false;
  #part = { number: 1, size: 0 };
  /** The size of each call's files, oldest first. */
  readonly #calls = new Map<number, number>();
  #callsSize = 0;

  constructor(
    private readonly folder: string,
    private readonly limits = LIMITS,
  ) {}

  /** `before` is the state without this entry. Throws if the disk refuses, and can be called again afterwards. */
  write(entry: JournalEntry, before: RunState): void {
    this.#release ??= this.#open();
    if (entry.type === "agent-acted") return this.#appendToTranscript(entry);
    if (this.#part.size > this.limits.part) this.#startPart(before);
    if (entry.type !== "call-started") return this.#appendToJournal(jsonLine(entry));
    const { prompt, ...rest } = entry;
    // Write the prompt first, so that a reader who sees the entry finds it. Write the entry even if the prompt fails.
    try {
      this.#appendToCallFile(entry.call, promptFile(this.folder, entry.call), prompt);
    } finally {
      this.#appendToJournal(jsonLine(rest));
    }
  }

  close(): void {
    this.#release?.();
  }

  #open(): () => void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    return startHeartbeat(heartbeatFile(this.folder));
  }

  #appendToJournal(text: string): void {
    const whole = this.#lastWriteFailed ? `\n${text}` : text;
    this.#lastWriteFailed = true;
    this.#part.size += append(partFile(this.folder, this.#part.number), whole);
    this.#lastWriteFailed = false;
  }

  #startPart(state: RunState): void {
    const number = this.#part.number + 1;
    rmSync(partFile(this.folder, number - 2), { force: true });
    append(partFile(this.folder, number), (this.#lastWriteFailed ? "\n" : "") + jsonLine(checkpointOf(state)));
    this.#part = { number, size: 0 };
  }

  #appendToTranscript(entry: JournalEntryOf<"agent-acted">): void {
    const { call } = entry;
    const isFull = (): boolean => (this.#calls.get(call) ?? 0) > this.limits.transcript;
    if (isFull()) return;
    const file = transcriptFile(this.folder, call);
    this.#appendToCallFile(call, file, jsonLine(entry));
    if (isFull()) this.#appendToCallFile(call, file, jsonLine({ ...entry, action: TRANSCRIPT_FULL }));
  }

  #appendToCallFile(call: number, file: string, text: string): void {
    const size = append(file, text);
    this.#calls.set(call, (this.#calls.get(call) ?? 0) + size);
    this.#callsSize += size;
    for (const [oldest, freed] of this.#calls) {
      if (this.#callsSize <= this.limits.calls) return;
      rmSync(promptFile(this.folder, oldest), { force: true });
      rmSync(transcriptFile(this.folder, oldest), { force: true });
      this.#calls.delete(oldest);
      this.#callsSize -= freed;
    }
  }
}

function append(file: string, text: string): number {
  appendFileSync(file, text, { mode: 0o600 });
  return Buffer.byteLength(text);
}
