import type { VNode } from "preact";
import type { Cost } from "../../journal/cost.ts";
import { type TaskGroups, taskName } from "../../journal/task-groups.ts";
import type { RunReader } from "../../journal/run-reader.ts";
import {
  compact,
  dateAndTime,
  endingOf,
  joined,
  price,
  type RunStatus,
  RUN_STATUS_LABELS,
  tally,
  targetHeadline,
  TASK_STATE_LABELS,
  tokens,
} from "../../journal/wording.ts";
import { printable } from "../../text/inert.ts";
import { count, formatDuration } from "../../text/units.ts";
import { NextAction, ExternalLink, percent, Prose } from "./parts.tsx";

export interface RunLink {
  id: string;
  status: RunStatus;
  startedAt: number;
  tally: string;
}

export const TopBar = ({ run, runs = [] }: { run?: RunReader; runs?: RunLink[] }): VNode => (
  <header class="bar">
    <span class="brand">
      <svg viewBox="0 0 32 32" aria-hidden="true">
        <path d="M23.5 16a7.5 7.5 0 1 1-2.6-5.7M22 6v5h-5" />
      </svg>
      Ralph
    </span>
    <span class="project">{printable(run?.state.totals.about?.project ?? "")}</span>
    {run && runs.length > 1 && (
      <details id="runs">
        <summary>Run of {dateAndTime(run.state.totals.startedAt)}</summary>
        <nav aria-label="Runs">
          {runs.map(({ id, status, startedAt, tally }) => (
            <a href={`?run=${id}`} aria-current={id === run.id ? "page" : undefined}>
              <b>{dateAndTime(startedAt)}</b>
              <span class={`badge ${status}`}>{RUN_STATUS_LABELS[status]}</span>
              <small>{tally}</small>
            </a>
          ))}
        </nav>
      </details>
    )}
    {run && runs.length <= 1 && <span class="when">Run of {dateAndTime(run.state.totals.startedAt)}</span>}
  </header>
);

/** The top of the page: what landed, what needs a person, and what the run cost. */
export function RunSummary({ run, groups, now }: { run: RunReader; groups: TaskGroups; now: number }): VNode {
  const { status, state } = run;
  const { about, cost, commits, startedAt, proposal, target, reverts = [] } = state.totals;
  const needy = groups.tasks["needs-person"].length;
  const left = groups.total - groups.done - needy;
  const fixRounds = [...state.tasks.values()].reduce((sum, task) => sum + task.fixRounds, 0);
  const end = endingOf(state, status);
  return (
    <section class="run-summary" aria-label="At a glance">
      <div class="lead">
        <span class={`badge ${status}`}>{RUN_STATUS_LABELS[status]}</span>
        <h1>{tally(groups).replace(/^no/, "No")}</h1>
        {about && (
          <p>
            <Prose text={about.scope} /> → <code>{printable(about.target)}</code>{" "}
            <ExternalLink url={proposal?.url}>Feature pull request</ExternalLink>
          </p>
        )}
      </div>
      <dl>
        <Figure
          label="Done"
          value={String(groups.done)}
          tone="done"
          note={joined(count(commits, "commit"), fixRounds > 0 && count(fixRounds, "fix round"))}
        />
        <Figure
          label="Needs you"
          value={String(needy)}
          tone={needy > 0 ? "needs-person" : undefined}
          note={left > 0 ? `${left} more to do` : needy > 0 ? "nothing else is left" : "nothing is left"}
        />
        <CostFigure cost={cost} />
        <Figure label="Time" value={formatDuration(now - startedAt)} note={count(cost.calls, "agent call")} />
      </dl>
      <ProgressBar groups={groups} />
      {target && (
        <div class={target.state === "needs-person" ? "ending needs-person" : undefined}>
          <p>
            <Prose text={joined(targetHeadline(target), target.state !== "green" && target.why)} />
          </p>
          <NextAction text={target.next} />
        </div>
      )}
      {reverts.map(({ task, why, url, restored }) => (
        <p>
          <Prose text={`${taskName(state, task)} was ${restored ? "reverted and restored" : "reverted"}. ${why}`} />{" "}
          <ExternalLink url={url}>Pull request</ExternalLink>
        </p>
      ))}
      {end && status !== "complete" && status !== "needs-person" && (
        <div class={`ending ${status}`}>
          <p>
            <Prose text={end.why} />
          </p>
          <NextAction text={end.next} />
        </div>
      )}
    </section>
  );
}

/** Shows the price if any agent reported one, and otherwise the tokens. */
function CostFigure({ cost }: { cost: Cost }): VNode {
  const { inputTokens = 0, outputTokens = 0 } = cost.usage;
  const [amount, counted] = [price(cost), inputTokens + outputTokens];
  if (cost.calls === 0) return <Figure label="Cost" value="none" note="no agent calls" />;
  if (amount) return <Figure label="Cost" value={amount} note={tokens(cost)} />;
  const value = counted > 0 ? `${cost.uncounted ? "at least " : ""}${compact.format(counted)} tokens` : "unknown";
  return <Figure label="Cost" value={value} note="no price was reported" />;
}

/** The words in a value are set smaller than its numbers. */
const Figure = (props: { label: string; value: string; tone?: string; note: string }): VNode => (
  <div class={props.tone}>
    <dt>{props.label}</dt>
    <dd class="value">
      {props.value
        .split(/(at least |\s(?:premium requests?|tokens))/)
        .map((part, index) => (index % 2 === 1 ? <small>{part}</small> : part))}
    </dd>
    <dd>{props.note}</dd>
  </div>
);

function ProgressBar({ groups: { tasks, done, total } }: { groups: TaskGroups }): VNode {
  const states = ["done", "needs-person", "working", "waiting", "ready", "blocked"] as const;
  const parts = states
    .map((state) => ({ state, size: state === "done" ? done : tasks[state].length }))
    .filter(({ size }) => size > 0);
  const before = (index: number): number => parts.slice(0, index).reduce((sum, { size }) => sum + size, 0);
  return (
    <div class="segments">
      <svg aria-hidden="true">
        {parts.map(({ state, size }, index) => (
          <rect class={state} x={percent(before(index) / total)} width={percent(size / total)} height="100%" />
        ))}
      </svg>
      <ul class="legend">
        {parts.map(({ state, size }) => (
          <li class={state}>
            {size} {size > 1 && state === "needs-person" ? "need you" : TASK_STATE_LABELS[state]}
          </li>
        ))}
      </ul>
    </div>
  );
}
