import type { VNode } from "preact";
import { byLane, escalationDetails, type TaskGroups, groupTasks } from "../../journal/task-groups.ts";
import type { RunReader } from "../../journal/run-reader.ts";
import type { RunState, TaskState } from "../../journal/state.ts";
import { dateAndTime, joined, RUN_STATUS_LABELS, tally } from "../../journal/wording.ts";
import { oneLine } from "../../text/bound.ts";
import { printable } from "../../text/inert.ts";
import { formatDuration } from "../../text/units.ts";
import { Graph } from "./graph.tsx";
import { TopBar, RunSummary, type RunLink } from "./header.tsx";
import type { LayoutCache } from "./layout.ts";
import { Links, NextAction, Prose, Section, storyLink, TaskLink } from "./parts.tsx";
import { Tasks } from "./tasks.tsx";
import { stepGroupOf, Timeline } from "./timeline.tsx";

const WAITS_SHOWN = 8;

export const titleOf = ({ state, status }: RunReader): string =>
  printable(joined(tally(groupTasks(state)), RUN_STATUS_LABELS[status], state.totals.about?.project, "Ralph"));

export function RunView({
  run,
  runs,
  now,
  layouts,
}: {
  run: RunReader;
  runs: RunLink[];
  now: number;
  layouts: LayoutCache;
}): VNode {
  const { state } = run;
  const groups = groupTasks(state);
  return (
    <>
      <TopBar run={run} runs={runs} />
      <main data-title={titleOf(run)}>
        <RunSummary run={run} groups={groups} now={now} />
        <NeedsPersonSection tasks={groups.tasks["needs-person"]} />
        {run.status === "running" && <CurrentActivity state={state} groups={groups} now={now} />}
        <Timeline state={state} now={now} />
        <Graph state={state} layouts={layouts} />
        <Tasks state={state} groups={groups} />
      </main>
      <footer>
        <kbd>j</kbd> <kbd>k</kbd> move · <kbd>Enter</kbd> opens a task's story · <kbd>Esc</kbd> closes it · <kbd>/</kbd>{" "}
        filters · times are in {Intl.DateTimeFormat().resolvedOptions().timeZone}
      </footer>
    </>
  );
}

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

const NeedsPersonSection = ({ tasks }: { tasks: TaskState[] }): VNode | null =>
  tasks.length === 0 ? null : (
    <Section id="needs" title="Needs you">
      <div class="needs">
        {tasks.map((task) => (
          <NeedsPersonCard view={task.view} details={escalationDetails(task)} />
        ))}
      </div>
    </Section>
  );

const NeedsPersonCard = ({ view, details }: { view: TaskState["view"]; details: string | undefined }): VNode => (
  <article class="need" id={`need-${view.key}`}>
    <h3>
      <TaskLink view={view} />
    </h3>
    <p>
      <Prose text={view.why} />
    </p>
    {details && (
      <blockquote>
        <Prose text={details} />
      </blockquote>
    )}
    <NextAction text={view.next} />
    <p class="links">
      <Links view={view} />
      <a href={storyLink(view.key)}>What was tried</a>
    </p>
  </article>
);

function CurrentActivity({ state, groups, now }: { state: RunState; groups: TaskGroups; now: number }): VNode {
  const waits = groups.tasks.waiting.slice(0, WAITS_SHOWN);
  const pauses = [...state.pauses].filter(([, { until }]) => until > now);
  const steps = byLane(state.running);
  return (
    <Section id="now" title="Now">
      <ul class="card now">
        {steps.map(({ task, step, why, doing, from }) => {
          const view = state.tasks.get(task)?.view;
          return (
            <li>
              <span class={`badge running ${stepGroupOf(step)}`}>{step}</span>
              {view ? <TaskLink view={view} /> : <a href={storyLink(task)}>{task}</a>}
              <span class="doing">{oneLine(printable(doing ?? why), 200)}</span>
              <time>{formatDuration(now - from)}</time>
            </li>
          );
        })}
        {waits.map(({ view }) => (
          <li>
            <span class="badge waiting">waiting</span>
            <TaskLink view={view} />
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
