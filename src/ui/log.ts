import type { Io } from "../io.ts";
import type { Clock } from "../clock.ts";
import { UserError } from "../errors.ts";
import { runIds } from "../journal/layout.ts";
import { nameOf, progressOf } from "../journal/progress.ts";
import { chooseRun, Run, type Wanted } from "../journal/run.ts";
import { dateAndTime, joined, spent, spentInFull, STANDINGS, tally, TASK_STATES } from "../journal/wording.ts";
import { count, formatDuration } from "../text/units.ts";
import { isCalled, type Moment, momentsOf, storiesOf, type Story } from "./story.ts";
import { actionLines, linesFor, margin, newsLine } from "./terminal/lines.ts";
import { printLines } from "./terminal/output.ts";
import { block, inline, type Paint, paintFor } from "./terminal/style.ts";
import { STANDING_FORMATS, summary } from "./terminal/summary.ts";

export interface LogOptions {
  task?: string;
  run?: string;
  follow: boolean;
  clock: Clock;
  signal: AbortSignal;
}

interface Output {
  print: (lines: readonly string[]) => void;
  paint: Paint;
  /** Pauses, and says whether there is a point in reading on. */
  more(runs: readonly Run[]): Promise<boolean>;
}

const RUNS_LISTED = 20;
const FOLLOW_MS = 300;

export async function showLog(stateDir: string, io: Io, options: LogOptions): Promise<void> {
  const { task, follow, clock, signal } = options;
  const out: Output = {
    print: (lines) => printLines(io.stdout, lines),
    paint: paintFor(io.stdout, io.env),
    async more(runs) {
      if (!follow || !io.stdout.writable || runs.every((run) => run.standing !== "running")) return false;
      await clock.sleep(FOLLOW_MS, signal);
      return true;
    },
  };
  const chosen = await chooseRun(stateDir, options.run);
  const ids = options.run === undefined ? await runIds(stateDir) : [options.run];
  if (task !== undefined) return showTask(stateDir, ids, task, out);
  if (chosen === undefined) return out.print(["No runs yet. Start one with `ralph run`."]);
  if (follow || options.run !== undefined) return showRun(new Run(stateDir, chosen), out);
  return showRuns(stateDir, ids, out);
}

async function showRuns(stateDir: string, ids: string[], { print, paint }: Output): Promise<void> {
  if (ids.length > RUNS_LISTED) print([paint("dim", `${count(ids.length - RUNS_LISTED, "earlier run")} not shown`)]);
  let latest: Run | undefined;
  for (const id of ids.slice(-RUNS_LISTED)) {
    latest = await new Run(stateDir, id).refresh();
    const { state, standing } = latest;
    const { startedAt, about, cost } = state.totals;
    const facts = joined(tally(progressOf(state)), formatDuration(state.at - startedAt), spent(cost));
    print([
      `${paint("bold", dateAndTime(startedAt))}  ${paint(STANDING_FORMATS[standing], STANDINGS[standing])} · ${facts}`,
      paint("dim", `  ${joined(id, about && inline(about.scope, 100))}`),
    ]);
  }
  if (latest) print(["", ...summary(latest.state, latest.standing, paint)]);
  print(["", paint("dim", "See one task's story with `ralph log TASK`, and one run with `ralph log --run ID`.")]);
}

async function showRun(run: Run, out: Output): Promise<void> {
  do {
    for await (const entry of run.read()) {
      out.print(linesFor(entry, run.state, { level: "info", stream: false }, out.paint));
    }
  } while (await out.more([run]));
  out.print(["", ...summary(run.state, run.standing, out.paint)]);
}

async function showTask(stateDir: string, ids: string[], query: string, out: Output): Promise<void> {
  const live: Run[] = [];
  function* runs(): Generator<Run> {
    for (const id of ids) {
      const run = new Run(stateDir, id);
      yield run;
      if (run.standing === "running") live.push(run);
    }
  }
  const wanted: Wanted = (key, state) => isCalled(query, key, nameOf(state, key));
  const [key, story] = theOnly(await storiesOf(runs(), wanted), query);

  out.print(heading(key, story, out.paint));
  for (const { run, startedAt, moments } of story.chapters) {
    out.print(["", out.paint("bold", `Run of ${dateAndTime(startedAt)}`) + out.paint("dim", ` · ${run}`)]);
    for (const moment of moments) out.print(momentLines(moment, out.paint));
  }
  while (await out.more(live.filter(({ state }) => state.tasks.get(key)?.view.state !== "done"))) {
    for (const run of live) {
      for await (const moment of momentsOf(run, (task) => task === key)) out.print(momentLines(moment, out.paint));
    }
  }
}

function theOnly(stories: Map<string, Story>, query: string): [string, Story] {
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

function heading(key: string, { view, cost, busy }: Story, paint: Paint): string[] {
  if (!view) return [paint("bold", inline(key))];
  const facts = [
    joined(TASK_STATES[view.state], view.why),
    view.next && `Next: ${view.next}`,
    joined(view.url, view.changeUrl),
    cost.calls > 0 && joined(count(cost.calls, "call"), formatDuration(busy), spentInFull(cost)),
  ];
  const title = `${paint("cyan", inline(view.name))} ${paint("bold", inline(view.title))}`;
  return [title, ...facts.flatMap((fact) => (fact ? [`  ${inline(fact)}`] : []))];
}

function momentLines(moment: Moment, paint: Paint): string[] {
  if ("action" in moment) return actionLines(moment.action, undefined, paint);
  const { body } = moment.news;
  return [newsLine(moment.at, undefined, moment.news, paint), ...(body?.text ? block(body.text, margin(paint)) : [])];
}
