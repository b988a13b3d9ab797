import type { VNode } from "preact";
import type { Cost } from "../../journal/cost.ts";
import type { Progress } from "../../journal/progress.ts";
import type { Run } from "../../journal/run.ts";
import {
  compact,
  dateAndTime,
  endingOf,
  joined,
  price,
  type Standing,
  STANDINGS,
  tally,
  TASK_STATES,
  tokens,
} from "../../journal/wording.ts";
import { printable } from "../../text/inert.ts";
import { count, formatDuration } from "../../text/units.ts";
import { Next, Outside, percent, Prose } from "./parts.tsx";

export interface RunLink {
  id: string;
  standing: Standing;
  startedAt: number;
  tally: string;
}

export const Bar = ({ run, runs = [] }: { run?: Run; runs?: RunLink[] }): VNode => (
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
          {runs.map(({ id, standing, startedAt, tally }) => (
            <a href={`?run=${id}`} aria-current={id === run.id ? "page" : undefined}>
              <b>{dateAndTime(startedAt)}</b>
              <span class={`badge ${standing}`}>{STANDINGS[standing]}</span>
              <small>{tally}</small>
            </a>
          ))}
        </nav>
      </details>
    )}
    {run && runs.length <= 1 && <span class="when">Run of {dateAndTime(run.state.totals.startedAt)}</span>}
  </header>
);

/** The morning's three questions: what landed, what needs me, and what did it cost. */
export function Glance({ run, progress, now }: { run: Run; progress: Progress; now: number }): VNode {
  const { standing, state } = run;
  const { about, cost, commits, startedAt, proposal } = state.totals;
  const needy = progress.tasks["needs-person"].length;
  const left = progress.total - progress.done - needy;
  const fixRounds = [...state.tasks.values()].reduce((sum, task) => sum + task.fixRounds, 0);
  const end = endingOf(state, standing);
  return (
    <section class="glance" aria-label="At a glance">
      <div class="lead">
        <span class={`badge ${standing}`}>{STANDINGS[standing]}</span>
        <h1>{tally(progress).replace(/^no/, "No")}</h1>
        {about && (
          <p>
            <Prose text={about.scope} /> → <code>{printable(about.target)}</code>{" "}
            <Outside url={proposal?.url}>Feature pull request</Outside>
          </p>
        )}
      </div>
      <dl>
        <Figure
          label="Done"
          value={String(progress.done)}
          tone="done"
          note={joined(count(commits, "commit"), fixRounds > 0 && count(fixRounds, "fix round"))}
        />
        <Figure
          label="Needs you"
          value={String(needy)}
          tone={needy > 0 ? "needs-person" : undefined}
          note={left > 0 ? `${left} more to do` : needy > 0 ? "nothing else is left" : "nothing is left"}
        />
        <Spent cost={cost} />
        <Figure label="Time" value={formatDuration(now - startedAt)} note={count(cost.calls, "agent call")} />
      </dl>
      <Segments progress={progress} />
      {end && standing !== "complete" && standing !== "needs-person" && (
        <div class={`ending ${standing}`}>
          <p>
            <Prose text={end.why} />
          </p>
          <Next text={end.next} />
        </div>
      )}
    </section>
  );
}

/** The best measure that the agents gave. */
function Spent({ cost }: { cost: Cost }): VNode {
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

function Segments({ progress: { tasks, done, total } }: { progress: Progress }): VNode {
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
            {size} {size > 1 && state === "needs-person" ? "need you" : TASK_STATES[state]}
          </li>
        ))}
      </ul>
    </div>
  );
}
