import type { VNode } from "preact";
import type { TaskView } from "../../events.ts";
import { byLane, escalationDetails, type TaskGroups, groupTasks, wasIdle } from "../../journal/task-groups.ts";
import type { RunReader } from "../../journal/run-reader.ts";
import type { RunState, TaskState } from "../../journal/state.ts";
import { dateAndTime, joined, RUN_STATUS_LABELS, tally } from "../../journal/wording.ts";
import { oneLine } from "../../text/bound.ts";
import { printable } from "../../text/inert.ts";
import { formatDuration } from "../../text/units.ts";
import { Graph } from "./graph.tsx";
import { RunSummary } from "./run-summary.tsx";
import type { LayoutCache } from "./graph-layout.ts";
import { Notes } from "./notes.tsx";
import { Outcomes } from "./outcomes.tsx";
import { Links, NextAction, Paragraph, Quote, RunNotice, Section, storyLink, TaskLink } from "./components.tsx";
import type { RunDigest } from "./run-digests.ts";
import { TaskTable } from "./task-table.tsx";
import { stepGroupOf, Timeline } from "./timeline.tsx";
import { RunLinks, type RunMenu, TopBar } from "./top-bar.tsx";

const WAITS_SHOWN = 8;

export const titleOf = ({ state, status }: RunReader): string =>
  printable(joined(tally(groupTasks(state)), RUN_STATUS_LABELS[status], state.totals.about?.project, "Ralph"));

interface RunViewProps {
  run: RunReader;
  now: number;
  /** A served page has a menu of runs, and a saved page the time at which it was saved. */
  menu?: RunMenu;
  savedAt?: number;
  /** The tasks that recent earlier runs finished, newest first. */
  doneEarlier: TaskView[];
  layouts: LayoutCache;
}

export function RunView({ run, menu, now, savedAt, doneEarlier, layouts }: RunViewProps): VNode {
  const { state, status } = run;
  const groups = groupTasks(state);
  const lastWithWork = wasIdle(state) ? menu?.runs.find((other) => other.id < run.id && !other.wasIdle) : undefined;
  const saved = savedAt === undefined ? undefined : `Saved on ${dateAndTime(savedAt)}`;
  return (
    <>
      <TopBar run={run} menu={menu} />
      <main data-title={titleOf(run)}>
        {saved && status === "running" && (
          <p class="notice attention">{saved}, while the run was going. This page does not show what happened since.</p>
        )}
        {lastWithWork && (
          <RunNotice
            run={lastWithWork.id}
            text={`This run had nothing to work on. The last with work was on ${dateAndTime(lastWithWork.startedAt)}.`}
          />
        )}
        <RunSummary run={run} groups={groups} now={now} />
        <Outcomes state={state} groups={groups} />
        {status === "running" && <CurrentActivity state={state} groups={groups} now={now} />}
        <WhatToDo state={state} tasks={groups.tasks["needs-person"]} />
        <Notes state={state} />
        <Timeline state={state} now={now} />
        <Graph state={state} doneEarlier={doneEarlier} layouts={layouts} />
        <TaskTable state={state} groups={groups} />
      </main>
      <footer>
        <span class="wide">
          <kbd>j</kbd> <kbd>k</kbd> move · <kbd>Enter</kbd> opens a task's story · <kbd>Esc</kbd> closes it ·{" "}
          <kbd>/</kbd> finds a task ·{" "}
        </span>
        {joined(saved, `Times are in ${Intl.DateTimeFormat().resolvedOptions().timeZone}`)}
      </footer>
    </>
  );
}

export const AllRuns = ({ runs }: { runs: RunDigest[] }): VNode => (
  <>
    <TopBar />
    <main>
      <Section id="all-runs" title="All runs">
        <nav class="card runs">
          <RunLinks runs={runs} />
        </nav>
      </Section>
    </main>
  </>
);

export const MissingRun = (): VNode => (
  <>
    <TopBar />
    <main class="empty">
      <h1>This run's log is gone</h1>
      <p>
        <code>ralph clean</code> removes old logs, and so does a run when they take too much room.
      </p>
      <p>
        <a href="./">See the latest run</a> or <a href="runs">all runs</a>.
      </p>
    </main>
  </>
);

export const NoRuns = (): VNode => (
  <>
    <TopBar />
    <main class="empty">
      <h1>No runs yet</h1>
      <p>
        Start one with <code>ralph run</code>, and it will appear here.
      </p>
    </main>
  </>
);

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

function CurrentActivity({ state, groups, now }: { state: RunState; groups: TaskGroups; now: number }): VNode {
  const waits = groups.tasks.waiting.slice(0, WAITS_SHOWN);
  const pauses = [...state.pauses].filter(([, { until }]) => until > now);
  const steps = byLane(state.running);
  return (
    <Section id="now" title="Now">
      <ul class="card now">
        {steps.map(({ task, step, why, doing, from }) => (
          <li>
            <span class={`badge running ${stepGroupOf(step)}`}>{step}</span>
            <TaskLink state={state} task={task} />
            <span class="doing">{oneLine(printable(doing ?? why), 200)}</span>
            <time>{formatDuration(now - from)}</time>
          </li>
        ))}
        {waits.map(({ view }) => (
          <li>
            <span class="badge waiting">waiting</span>
            <TaskLink state={state} task={view.key} />
            <span class="doing">{printable(view.why)}</span>
          </li>
        ))}
        {pauses.map(([agent, { until, why }]) => (
          <li>
            <span class="badge limit">paused</span>
            <span>
              {agent}, until {dateAndTime(until)}
            </span>
            <span class="doing">{printable(why)}</span>
          </li>
        ))}
        {steps.length + waits.length + pauses.length === 0 && <li class="idle">Looking for work.</li>}
      </ul>
    </Section>
  );
}
