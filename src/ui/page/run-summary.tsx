import type { VNode } from "preact";
import type { Cost } from "../../journal/cost.ts";
import type { TaskGroups } from "../../journal/task-groups.ts";
import type { RunReader } from "../../journal/run-reader.ts";
import {
  compact,
  endingOf,
  price,
  RUN_STATUS_LABELS,
  spent,
  tally,
  targetHeadline,
  TASK_STATE_LABELS,
  tokens,
} from "../../journal/wording.ts";
import { printable } from "../../text/inert.ts";
import { count, formatDuration } from "../../text/units.ts";
import { NextAction, ExternalLink, Paragraph, percent, Prose } from "./components.tsx";

/** The top of the page: how far the run came, what it cost, and why it ended. */
export function RunSummary({ run, groups, now }: { run: RunReader; groups: TaskGroups; now: number }): VNode {
  const { status, state } = run;
  const { about, cost, merges, revertMerges, startedAt, proposal, target } = state.totals;
  const fixRounds = [...state.tasks.values()].reduce((sum, task) => sum + task.fixRounds, 0);
  const mergesNote = revertMerges > 0 ? `with ${count(revertMerges, "revert")}` : count(fixRounds, "fix round");
  return (
    <section class="run-summary" aria-label="At a glance">
      <div class="lead">
        <h1>
          {tally(groups)
            .replace(/^no/, "No")
            .split(/(?<=· )/)
            .map((part) => (
              <span>{part}</span>
            ))}
        </h1>
        <p>
          <span class={`badge ${status}`}>{RUN_STATUS_LABELS[status]}</span>
          {target && <span class={`badge ${TARGET_TONES[target.state]}`}>{printable(targetHeadline(target))}</span>}
          {about && (
            <span>
              <Prose text={about.scope} /> → <code>{printable(about.target)}</code>
            </span>
          )}
          <ExternalLink url={proposal?.url}>Feature pull request</ExternalLink>
        </p>
      </div>
      <dl>
        <Figure label="Merges" value={String(merges)} note={mergesNote} />
        <CostFigure cost={cost} />
        <Figure label="Time" value={formatDuration(now - startedAt)} note={count(cost.calls, "agent call")} />
      </dl>
      {groups.total > 0 && <ProgressBar groups={groups} />}
      {target && target.state !== "green" && <Reason tone={TARGET_TONES[target.state]} {...target} />}
      <Ending run={run} />
    </section>
  );
}

const TARGET_TONES = { green: "done", pending: "waiting", red: "error", "needs-person": "needs-person" } as const;

/** Leaves out the ending's first line where the page has said it already. Further lines name tasks that were left out. */
function Ending({ run: { state, status } }: { run: RunReader }): VNode | null {
  const { why = "", next } = endingOf(state, status) ?? {};
  const [first, ...rest] = why.split("\n");
  const isShownAbove =
    status === "complete" || (status === "needs-person" && !next) || first === state.totals.target?.why;
  if (!isShownAbove) return why ? <Reason tone={status} why={why} next={next} /> : null;
  return rest.length > 0 ? <Reason tone="attention" why={rest.join("\n")} /> : null;
}

const Reason = ({ tone, why, next }: { tone: string; why: string; next?: string }): VNode => (
  <div class={`notice ${tone}`}>
    <Paragraph text={why} />
    <NextAction text={next} />
  </div>
);

/** Shows the price if any agent reported one, and otherwise the tokens. */
function CostFigure({ cost }: { cost: Cost }): VNode {
  const { inputTokens = 0, outputTokens = 0 } = cost.usage;
  const [amount, counted] = [price(cost), inputTokens + outputTokens];
  const reviews = cost.botReviews > 0 ? `+ ${count(cost.botReviews, "Copilot review")}` : undefined;
  if (cost.calls === 0) return <Figure label="Cost" value={reviews ? "unknown" : "none"} note={spent(cost)} />;
  if (amount) return <Figure label="Cost" value={amount} note={reviews ?? tokens(cost)} />;
  const value = counted > 0 ? `${cost.uncounted ? "at least " : ""}${compact.format(counted)} tokens` : "unknown";
  return <Figure label="Cost" value={value} note={reviews ?? "no price was reported"} />;
}

/** The words in a value are set smaller than its numbers. */
const Figure = (props: { label: string; value: string; note: string }): VNode => (
  <div>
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
