import type { VNode } from "preact";
import type { TaskView } from "../../events.ts";
import type { RunReader } from "../../journal/run-reader.ts";
import type { RunState, TaskState } from "../../journal/state.ts";
import { byLane, escalationDetails, groupTasks, wasIdle } from "../../journal/task-groups.ts";
import { dateAndTime, joined, RUN_STATUS_LABELS, tally } from "../../journal/wording.ts";
import { oneLine } from "../../text/bound.ts";
import { printable } from "../../text/inert.ts";
import { formatDuration } from "../../text/units.ts";
import type { RunList } from "../run-digests.ts";
import type { TaskStory } from "../story.ts";
import { Links, NextAction, Paragraph, Quote, RunNotice, Section, storyLink, TaskLink } from "./components.tsx";
import { Document } from "./document.tsx";
import { Graph } from "./graph.tsx";
import { Notes } from "./notes.tsx";
import { Outcomes } from "./outcomes.tsx";
import { RunSummary } from "./run-summary.tsx";
import { TaskTable } from "./task-table.tsx";
import { stepGroupOf, Timeline } from "./timeline.tsx";
import { TopBar } from "./top-bar.tsx";

const WAITS_SHOWN = 8;

interface RunPageProps {
  run: RunReader;
  /** The tasks that recent earlier runs finished, newest first. */
  doneEarlier: TaskView[];
  /** A served page has a `menu`, and a page in a file has `saved`. */
  menu?: RunList;
  saved?: { at: number; stories: TaskStory[] };
}

export function RunPage({ run, doneEarlier, menu, saved }: RunPageProps): VNode {
  const { state, status } = run;
  const groups = groupTasks(state);
  const now = status === "running" ? Math.max(Date.now(), state.at) : state.at;
  const title = printable(joined(tally(groups), RUN_STATUS_LABELS[status], state.totals.about?.project));
  const lastWithWork = wasIdle(state) ? menu?.runs.find((other) => other.id < run.id && !other.wasIdle) : undefined;
  const savedOn = saved && `Saved on ${dateAndTime(saved.at)}`;
  return (
    <Document title={title} stories={saved?.stories} isLive={!saved}>
      <TopBar run={run} menu={menu} />
      <main>
        {saved && status === "running" && (
          <p class="notice attention">
            {savedOn}, while the run was going. This page does not show what happened since.
          </p>
        )}
        {lastWithWork && (
          <RunNotice
            run={lastWithWork.id}
            text={`This run had nothing to work on. The last with work was on ${dateAndTime(lastWithWork.startedAt)}.`}
          />
        )}
        <RunSummary run={run} groups={groups} now={now} />
        <Outcomes state={state} groups={groups} />
        {status === "running" && <CurrentActivity state={state} waiting={groups.tasks.waiting} now={now} />}
        <WhatToDo state={state} tasks={groups.tasks["needs-person"]} />
        <Notes state={state} />
        <Timeline state={state} now={now} />
        <Graph state={state} doneEarlier={doneEarlier} />
        <TaskTable state={state} groups={groups} />
      </main>
      <footer>
        <span class="wide">
          <kbd>j</kbd> <kbd>k</kbd> move · <kbd>Enter</kbd> opens a task's story · <kbd>Esc</kbd> closes it ·{" "}
          <kbd>/</kbd> finds a task ·{" "}
        </span>
        {joined(savedOn, `Times are in ${Intl.DateTimeFormat().resolvedOptions().timeZone}`)}
      </footer>
    </Document>
  );
}

const WhatToDo = ({ state, tasks }: { state: RunState; tasks: TaskState[] }): VNode | null =>
  tasks.length === 0 ? null : (
    <Section id="needs" title="What to do">
      <div class="needs">
        {tasks.map((task) => (
          <article class="need" id={`need-${task.view.key}`}>
            <h3>
              <TaskLink state={state} task={task.view.key} />
            </h3>
            <Paragraph text={task.view.why} />
            <Quote text={escalationDetails(task)} />
            <NextAction text={task.view.next} />
            <Links view={task.view}>
              <a href={storyLink(task.view.key)}>What was tried</a>
            </Links>
          </article>
        ))}
      </div>
    </Section>
  );

function CurrentActivity({ state, waiting, now }: { state: RunState; waiting: TaskState[]; now: number }): VNode {
  const row = (label: string, tone: string, subject: VNode, doing: string, since?: number): VNode => (
    <li>
      <span class={`badge ${tone}`}>{label}</span>
      {subject}
      <span class="doing">{oneLine(printable(doing), 200)}</span>
      {since && <time>{formatDuration(now - since)}</time>}
    </li>
  );
  const link = (task: string): VNode => <TaskLink state={state} task={task} />;
  const steps = byLane(state.running).map(({ task, step, why, doing = why, from }) =>
    row(step, `running ${stepGroupOf(step)}`, link(task), doing, from),
  );
  const waits = waiting.slice(0, WAITS_SHOWN).map(({ view }) => row("waiting", "waiting", link(view.key), view.why));
  const pauses = [...state.pauses]
    .filter(([, { until }]) => until > now)
    .map(([agent, { until, why }]) =>
      row("paused", "limit", <span>{`${agent}, until ${dateAndTime(until)}`}</span>, why),
    );
  const rows = [...steps, ...waits, ...pauses];
  return (
    <Section id="now" title="Now">
      <ul class="card now">{rows.length > 0 ? rows : <li class="idle">Looking for work.</li>}</ul>
    </Section>
  );
}
