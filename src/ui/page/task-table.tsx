import type { VNode } from "preact";
import type { Cost } from "../../journal/cost.ts";
import type { Usage } from "../../events.ts";
import type { TaskGroups } from "../../journal/task-groups.ts";
import type { RunState, TaskState } from "../../journal/state.ts";
import { fixRoundsOf, joined, price, TASK_STATE_LABELS, tokens } from "../../journal/wording.ts";
import { printable } from "../../text/inert.ts";
import { formatDuration, shortCommit } from "../../text/units.ts";
import { Badge, ExternalLink, percent, Prose, Section, TaskLink } from "./components.tsx";

export function TaskTable({ state, groups }: { state: RunState; groups: TaskGroups }): VNode | null {
  const { working, waiting, done, ready, blocked, "needs-person": needPerson } = groups.tasks;
  const ignored = [...state.tasks.values()].filter(({ view }) => view.state === "ignored");
  const tasks = [...needPerson, ...working, ...waiting, ...done, ...ready, ...blocked, ...ignored];
  if (tasks.length === 0) return null;

  // The bars compare tasks in the best unit that any agent reported.
  const units: (keyof Usage)[] = ["dollars", "premiumRequests", "inputTokens"];
  const unit = units.find((figure) => state.totals.cost.usage[figure]) ?? "dollars";
  const most = Math.max(...tasks.map(({ cost }) => cost.usage[unit] ?? 0));
  const shareOf = ({ usage }: Cost): number => (most > 0 ? (usage[unit] ?? 0) / most : 0);

  return (
    <Section id="tasks" title="Tasks" aside={<small id="matches" role="status" />}>
      <table class="card">
        <thead>
          <tr>
            <th class="state">State</th>
            <th>Task</th>
            <th class="number wide">Calls</th>
            <th class="number wide">Time</th>
            <th class="number cost">Cost</th>
          </tr>
        </thead>
        <tbody>
          {tasks.map((task) => (
            <Row state={state} task={task} share={shareOf(task.cost)} />
          ))}
        </tbody>
      </table>
    </Section>
  );
}

function Row({ state, task, share }: { state: RunState; task: TaskState; share: number }): VNode {
  const { view, cost, busy, landed } = task;
  const outcome = joined(
    landed && view.state === "done" ? `Landed as \`${shortCommit(landed)}\`` : view.why,
    fixRoundsOf(task),
  );
  return (
    <tr id={`task-${view.key}`} data-words={printable(`${view.name} ${view.title} ${TASK_STATE_LABELS[view.state]}`)}>
      <td>
        <Badge state={view.state} />
      </td>
      <td>
        <TaskLink state={state} task={view.key} />
        <small>
          <Prose text={outcome} /> <ExternalLink url={view.changeUrl}>Pull request</ExternalLink>
        </small>
      </td>
      <td class="number wide">{cost.calls > 0 && cost.calls}</td>
      <td class="number wide">{busy > 0 && formatDuration(busy)}</td>
      <td class="number cost">
        {(cost.unpriced || price(cost)) && (
          <>
            {price(cost) ?? "unknown"}
            <small class="wide">{tokens(cost)}</small>
            <svg aria-hidden="true">
              <rect x={percent(1 - share)} width={percent(share)} height="100%" rx="2" />
            </svg>
          </>
        )}
      </td>
    </tr>
  );
}
