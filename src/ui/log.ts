import type { Io } from "../io.ts";
import type { Clock } from "../clock.ts";
import { UserError } from "../errors.ts";
import { runIds } from "../journal/layout.ts";
import { taskName, groupTasks } from "../journal/task-groups.ts";
import { chooseRun, RunReader, type TaskFilter } from "../journal/run-reader.ts";
import {
  dateAndTime,
  joined,
  spent,
  spentInFull,
  RUN_STATUS_LABELS,
  tally,
  TASK_STATE_LABELS,
} from "../journal/wording.ts";
import { count, formatDuration } from "../text/units.ts";
import { matchesTask, type StoryItem, readStoryItems, readStories, type TaskStory } from "./story.ts";
import { actionLines, linesFor, margin, eventLine } from "./terminal/lines.ts";
import { printLines } from "./terminal/output.ts";
import { block, inline, type Paint, paintFor } from "./terminal/style.ts";
import { RUN_STATUS_STYLES, summary } from "./terminal/summary.ts";

export interface LogOptions {
  task?: string;
  run?: string;
  follow: boolean;
  clock: Clock;
  signal: AbortSignal;
}

interface LogOutput {
  print: (lines: readonly string[]) => void;
  paint: Paint;
  /** With --follow, pauses and returns true for as long as one of the runs is going. */
  waitForMore(runs: readonly RunReader[]): Promise<boolean>;
}

const RUNS_LISTED = 20;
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
  const ids = options.run === undefined ? await runIds(stateDir) : [options.run];
  if (task !== undefined) return showTask(stateDir, ids, task, out);
  if (chosen === undefined) return out.print(["No runs yet. Start one with `ralph run`."]);
  if (follow || options.run !== undefined) return showRun(new RunReader(stateDir, chosen), out);
  return showRuns(stateDir, ids, out);
}

async function showRuns(stateDir: string, ids: string[], { print, paint }: LogOutput): Promise<void> {
  if (ids.length > RUNS_LISTED) print([paint("dim", `${count(ids.length - RUNS_LISTED, "earlier run")} not shown`)]);
  let latest: RunReader | undefined;
  for (const id of ids.slice(-RUNS_LISTED)) {
    latest = await new RunReader(stateDir, id).refresh();
    const { state, status } = latest;
    const { startedAt, about, cost } = state.totals;
    const facts = joined(tally(groupTasks(state)), formatDuration(state.at - startedAt), spent(cost));
    print([
      `${paint("bold", dateAndTime(startedAt))}  ${paint(RUN_STATUS_STYLES[status], RUN_STATUS_LABELS[status])} · ${facts}`,
      paint("dim", `  ${joined(id, about && inline(about.scope, 100))}`),
    ]);
  }
  if (latest) print(["", ...summary(latest.state, latest.status, paint)]);
  print(["", paint("dim", "See one task's story with `ralph log TASK`, and one run with `ralph log --run ID`.")]);
}

async function showRun(run: RunReader, out: LogOutput): Promise<void> {
  do {
    for await (const entry of run.read()) {
      out.print(linesFor(entry, run.state, { level: "info", stream: false }, out.paint));
    }
  } while (await out.waitForMore([run]));
  out.print(["", ...summary(run.state, run.status, out.paint)]);
}

async function showTask(stateDir: string, ids: string[], query: string, out: LogOutput): Promise<void> {
  const live: RunReader[] = [];
  function* runs(): Generator<RunReader> {
    for (const id of ids) {
      const run = new RunReader(stateDir, id);
      yield run;
      if (run.status === "running") live.push(run);
    }
  }
  const wanted: TaskFilter = (key, state) => matchesTask(query, key, taskName(state, key));
  const [key, story] = onlyMatch(await readStories(runs(), wanted), query);

  out.print(heading(key, story, out.paint));
  for (const { run, startedAt, items } of story.runs) {
    out.print(["", out.paint("bold", `Run of ${dateAndTime(startedAt)}`) + out.paint("dim", ` · ${run}`)]);
    for (const item of items) out.print(itemLines(item, out.paint));
  }
  while (await out.waitForMore(live.filter(({ state }) => state.tasks.get(key)?.view.state !== "done"))) {
    for (const run of live) {
      for await (const item of readStoryItems(run, (task) => task === key)) out.print(itemLines(item, out.paint));
    }
  }
}

function onlyMatch(stories: Map<string, TaskStory>, query: string): [string, TaskStory] {
  const [first, ...others] = stories;
  if (!first) {
    throw new UserError(
      `No run's log has a task "${inline(query)}".`,
      "Name an issue as 12, or a task of a PRD as T-002. `ralph status` lists the tasks.",
    );
  }
  if (others.length === 0) return first;
  const keys = [...stories.keys()].map((key) => inline(key));
  throw new UserError(`"${inline(query)}" could mean several tasks.`, `Name one of: ${keys.join(", ")}.`);
}

function heading(key: string, { view, cost, busy }: TaskStory, paint: Paint): string[] {
  if (!view) return [paint("bold", inline(key))];
  const facts = [
    joined(TASK_STATE_LABELS[view.state], view.why),
    view.next && `Next: ${view.next}`,
    joined(view.url, view.changeUrl),
    cost.calls > 0 && joined(count(cost.calls, "call"), formatDuration(busy), spentInFull(cost)),
  ];
  const title = `${paint("cyan", inline(view.name))} ${paint("bold", inline(view.title))}`;
  return [title, ...facts.flatMap((fact) => (fact ? [`  ${inline(fact)}`] : []))];
}

function itemLines(item: StoryItem, paint: Paint): string[] {
  if ("action" in item) return actionLines(item.action, undefined, paint);
  const { body } = item.event;
  return [eventLine(item.at, undefined, item.event, paint), ...(body?.text ? block(body.text, margin(paint)) : [])];
}
