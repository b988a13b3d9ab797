import type { TaskView } from "../events.ts";
import { runIds } from "../journal/layout.ts";
import { chooseRun, RunReader } from "../journal/run-reader.ts";
import { groupTasks, wasIdle } from "../journal/task-groups.ts";
import { joined, type RunStatus, spent, tally } from "../journal/wording.ts";
import { formatDuration } from "../text/units.ts";

const RUNS_LISTED = 20;

/** The little that is kept in memory of each run, for the lists of runs, the graph and the stories. */
export interface RunDigest {
  id: string;
  status: RunStatus;
  startedAt: number;
  scope?: string;
  tally: string;
  timeAndCost: string;
  wasIdle: boolean;
  done: TaskView[];
  /** The keys that the run worked on or saw done. */
  workedOn: Set<string>;
}

export interface RunList {
  /** Newest first. */
  runs: RunDigest[];
  /** How many runs there are, listed or not. */
  total: number;
}

/** Reads each ended run once, and follows the shown run and those that are going. Calls must not overlap. */
export class RunDigests {
  readonly #followed = new Map<string, RunReader>();
  readonly #ended = new Map<string, RunDigest>();

  constructor(private readonly stateDir: string) {}

  /** The run with this id, or else the latest, as it is now. */
  async show(id: string | undefined): Promise<RunReader | undefined> {
    const chosen = await chooseRun(this.stateDir, id);
    for (const other of this.#followed.keys()) {
      if (other !== chosen && this.#ended.has(other)) this.#followed.delete(other);
    }
    if (chosen === undefined) return undefined;
    const run = this.#readerOf(chosen);
    this.#followed.set(chosen, run);
    return run.refresh();
  }

  /** The latest runs that did work. The very latest and the `shown` one are listed even if they were idle. */
  async recent(shown?: string): Promise<RunList> {
    const ids = await runIds(this.stateDir);
    const runs = await this.list((run) => !run.wasIdle || run.id === shown || run.id === ids.at(-1), RUNS_LISTED);
    return { runs, total: ids.length };
  }

  /** Newest first. It stops reading once it has `most` runs that are `wanted`. */
  async list(wanted: (run: RunDigest) => boolean = () => true, most = Infinity): Promise<RunDigest[]> {
    const runs: RunDigest[] = [];
    for (const id of (await runIds(this.stateDir)).reverse()) {
      if (runs.length === most) break;
      const run = this.#ended.get(id) ?? (await this.#read(id));
      if (wanted(run)) runs.push(run);
    }
    return runs;
  }

  #readerOf(id: string): RunReader {
    return this.#followed.get(id) ?? new RunReader(this.stateDir, id);
  }

  async #read(id: string): Promise<RunDigest> {
    const run = await this.#readerOf(id).refresh();
    const { status, state } = run;
    const groups = groupTasks(state);
    const done = groups.tasks.done.map(({ view }) => view);
    const withSteps = [...state.finished, ...state.running].map(({ task }) => task);
    const workedOn = new Set([...withSteps, ...done.map(({ key }) => key)]);
    const { startedAt, about, cost } = state.totals;
    const timeAndCost = joined(formatDuration(state.at - startedAt), spent(cost));
    const words = { scope: about?.scope, tally: tally(groups), timeAndCost };
    const digest = { id, status, startedAt, ...words, wasIdle: wasIdle(state), done, workedOn };
    if (status === "running") this.#followed.set(id, run);
    // A run with no entries is not cached: it looks killed, but may only just have started.
    else if (state.at > 0) this.#ended.set(id, digest);
    return digest;
  }
}
