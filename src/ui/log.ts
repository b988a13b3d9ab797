import type { Io } from "../io.ts";
import type { Clock } from "../clock.ts";
import { UserError } from "../errors.ts";
import { runIds } from "../journal/layout.ts";
import { taskName } from "../journal/task-groups.ts";
import { chooseRun, RunReader, type TaskFilter } from "../journal/run-reader.ts";
import { dateAndTime, joined, RUN_STATUS_LABELS } from "../journal/wording.ts";
import { count } from "../text/units.ts";
import { type RunDigest, RunDigests } from "./run-digests.ts";
import { readChapters, readStoryItems, storyOf, type TaskStory } from "./story.ts";
import { linesFor } from "./terminal/event-lines.ts";
import { printLines } from "./terminal/output.ts";
import { inline, type Paint, paintFor } from "./terminal/style.ts";
import { fullItemLines, fullStory, shortItemLines, shortStory } from "./terminal/story.ts";
import { RUN_STATUS_STYLES, summary } from "./terminal/summary.ts";

export interface LogOptions {
  task?: string;
  run?: string;
  follow: boolean;
  full: boolean;
  clock: Clock;
  signal: AbortSignal;
}

interface LogOutput {
  print: (lines: readonly string[]) => void;
  paint: Paint;
  /** With --follow, pauses and returns true for as long as one of the runs is going. */
  waitForMore(runs: readonly RunReader[]): Promise<boolean>;
}

const FOLLOW_MS = 300;

export async function showLog(stateDir: string, io: Io, options: LogOptions): Promise<void> {
  const { task, follow, clock, signal } = options;
  const out: LogOutput = {
    print: (lines) => printLines(io.stdout, lines),
    paint: paintFor(io.stdout, io.env),
    async waitForMore(runs) {
      if (!follow || !io.stdout.writable || runs.every((run) => run.status !== "running")) return false;
      await clock.sleep(FOLLOW_MS, signal);
      return true;
    },
  };
  const chosen = await chooseRun(stateDir, options.run);
  if (task !== undefined) return showTask(stateDir, task, options, out);
  if (chosen === undefined) return out.print(["No runs yet. Start one with `ralph run`."]);
  if (follow || options.run !== undefined) return showRun(new RunReader(stateDir, chosen), out);
  return showRuns(stateDir, options.full, out);
}

async function showRuns(stateDir: string, full: boolean, { print, paint }: LogOutput): Promise<void> {
  const digests = new RunDigests(stateDir);
  const { runs, total } = full ? { runs: await digests.list(), total: 0 } : await digests.recent();
  const hidden = total - runs.length;
  if (hidden > 0)
    print([paint("dim", `Not shown: ${count(hidden, "earlier or idle run")}. Add --full for every run.`)]);
  print(runs.toReversed().flatMap((run) => runLines(run, paint)));
  const latest = await digests.show(runs[0]?.id);
  if (latest) print(["", ...summary(latest.state, latest.status, paint)]);
  print(["", paint("dim", "See one task's story with `ralph log TASK`, and one run with `ralph log --run ID`.")]);
}

function runLines({ id, status, startedAt, scope, tally, timeAndCost }: RunDigest, paint: Paint): string[] {
  const outcome = paint(RUN_STATUS_STYLES[status], RUN_STATUS_LABELS[status]);
  return [
    `${paint("bold", dateAndTime(startedAt))}  ${joined(outcome, tally, timeAndCost)}`,
    paint("dim", `  ${joined(id, scope && inline(scope, 100))}`),
  ];
}

async function showRun(run: RunReader, out: LogOutput): Promise<void> {
  do {
    for await (const entry of run.read()) {
      out.print(linesFor(entry, run.state, { level: "info", stream: false }, out.paint));
    }
  } while (await out.waitForMore([run]));
  out.print(["", ...summary(run.state, run.status, out.paint)]);
}

async function showTask(stateDir: string, query: string, options: LogOptions, out: LogOutput): Promise<void> {
  const { run: chosen, full } = options;
  const ids = (await runIds(stateDir)).filter((id) => chosen === undefined || id >= chosen);
  const live: RunReader[] = [];
  function* runs(): Generator<RunReader> {
    for (const id of ids) {
      const run = new RunReader(stateDir, id);
      yield run;
      if (run.status === "running" && (chosen ?? id) === id) live.push(run);
    }
  }
  const wanted: TaskFilter = (key, state) => matchesTask(query, key, taskName(state, key));
  const chapters = await readChapters(runs(), wanted);
  const story = onlyMatch(
    [...chapters].flatMap(([key, all]) => storyOf(key, all, chosen) ?? []),
    query,
  );
  const { key } = story;

  out.print(full ? fullStory(story, out.paint) : shortStory(story, out.paint));
  while (await out.waitForMore(live.filter(({ state }) => state.tasks.get(key)?.view.state !== "done"))) {
    for (const run of live) {
      for await (const item of readStoryItems(run, (task) => task === key)) {
        out.print(full ? fullItemLines(item, out.paint) : shortItemLines(item, out.paint));
      }
    }
  }
}

/** Whether `12`, `#12`, `issue-12`, `T-002` or `PRD-0001/T-002` means this task. */
function matchesTask(query: string, key: string, name: string): boolean {
  const plain = (text: string): string => text.trim().replace(/^#/, "").normalize().toLowerCase();
  return [key, name, name.slice(name.lastIndexOf("/") + 1)].some((known) => plain(known) === plain(query));
}

/** Of tasks with one name, as from two editions of a `prd.json`, the one that a run saw last is meant. */
function onlyMatch(stories: TaskStory[], query: string): TaskStory {
  const oldestFirst = stories.toSorted((a, b) => a.lastRun.localeCompare(b.lastRun));
  const byName = new Map(oldestFirst.map((story) => [story.view?.name ?? story.key, story]));
  const [first, ...others] = byName.values();
  if (!first) {
    throw new UserError(
      `No run's log has a task "${inline(query)}".`,
      "Name an issue as 12, or a task of a PRD as T-002. `ralph status` lists the tasks.",
    );
  }
  if (others.length === 0) return first;
  const names = [...byName.keys()].map((name) => inline(name));
  throw new UserError(`"${inline(query)}" could mean several tasks.`, `Name one of: ${names.join(", ")}.`);
}
