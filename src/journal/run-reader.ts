import { readFile } from "node:fs/promises";
import { UserError } from "../errors.ts";
import type { JournalEntry } from "../events.ts";
import { ifMissing } from "../files.ts";
import { heartbeatFile, partFile, partsIn, promptFile, runFolder, runIds, transcriptFile } from "./layout.ts";
import { hasHeartbeat } from "../process/heartbeat.ts";
import { applyEntry, closeOpenWork } from "./apply-entry.ts";
import { emptyState, type RunState } from "./state.ts";
import { JournalFileReader } from "./file-reader.ts";
import type { RunStatus } from "./wording.ts";

/** Chooses the tasks whose prompts and transcripts are worth reading. */
export type TaskFilter = (task: string, state: RunState) => boolean;

const REMOVED_CALL = "[… the log no longer holds this call's prompt and transcript …]";

/** Reads a run's journal into its state, whether the run is over or still going. */
export class RunReader {
  readonly state = emptyState(0);
  readonly #folder: string;
  readonly #parts = new Map<number, JournalFileReader>();
  readonly #transcripts = new Map<number, JournalFileReader>();
  #live = false;
  #firstPart?: number;

  constructor(
    stateDir: string,
    readonly id: string,
  ) {
    this.#folder = runFolder(stateDir, id);
  }

  get status(): RunStatus {
    return this.state.ended?.outcome ?? (this.#live ? "running" : "killed");
  }

  /** Whether the run was so long that its earliest entries have been removed. Its totals still include them. */
  get lacksStart(): boolean {
    return (this.#firstPart ?? 1) > 1;
  }

  /** Yields the entries added since the last read. Each is applied to `state` after it has been yielded. */
  async *read(wanted: TaskFilter = () => false): AsyncGenerator<JournalEntry> {
    // Check the process before the journal. In the other order, a run that ends between the two would look killed.
    this.#live = hasHeartbeat(heartbeatFile(this.#folder));
    for (const part of await partsIn(this.#folder)) {
      this.#firstPart ??= part;
      for (const line of await readerOf(this.#parts, part, partFile(this.#folder, part)).read()) {
        if (this.state.at === 0) this.state.totals.startedAt = line.at;
        if (line.type === "call-ended" || line.type === "step-ended") {
          yield* this.#actions((task) => task === line.task && wanted(task, this.state));
        }
        if (line.type === "run-ended") yield* this.#actions((task) => wanted(task, this.state));
        if (line.type === "call-started" && wanted(line.task, this.state)) {
          line.prompt = (await readFile(promptFile(this.#folder, line.call), "utf8").catch(ifMissing)) ?? REMOVED_CALL;
        }
        if (line.type !== "checkpoint") yield line;
        applyEntry(this.state, line);
      }
    }
    yield* this.#actions(() => true);
    if (!this.#live) closeOpenWork(this.state);
  }

  async refresh(): Promise<this> {
    for await (const _ of this.read());
    return this;
  }

  /** Yields the new transcript entries of the chosen tasks' open calls. */
  async *#actions(chosen: (task: string) => boolean): AsyncGenerator<JournalEntry> {
    for (const call of this.#transcripts.keys()) if (!this.state.calls.has(call)) this.#transcripts.delete(call);
    for (const [call, { task }] of this.state.calls) {
      if (!chosen(task)) continue;
      for (const line of await readerOf(this.#transcripts, call, transcriptFile(this.#folder, call)).read()) {
        if (line.type !== "agent-acted") continue;
        yield line;
        applyEntry(this.state, line);
      }
    }
  }
}

function readerOf(readers: Map<number, JournalFileReader>, key: number, path: string): JournalFileReader {
  const reader = readers.get(key) ?? new JournalFileReader(path);
  readers.set(key, reader);
  return reader;
}

/** The run that the user named, else the newest one that is going, else the newest. */
export async function chooseRun(stateDir: string, named?: string): Promise<string | undefined> {
  const ids = await runIds(stateDir);
  if (named !== undefined) {
    if (ids.includes(named)) return named;
    throw new UserError(`There is no run "${named}".`, "`ralph log` lists the runs whose logs are kept.");
  }
  return (await liveRuns(stateDir)).at(-1) ?? ids.at(-1);
}

/** The ids of the runs that are going, oldest first. */
export async function liveRuns(stateDir: string): Promise<string[]> {
  return (await runIds(stateDir)).filter((id) => hasHeartbeat(heartbeatFile(runFolder(stateDir, id))));
}
