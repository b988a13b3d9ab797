/** Three lists side by side, so that each starts on the first screen however long the others are. */
import type { VNode } from "preact";
import type { RunState, TaskState } from "../../journal/state.ts";
import { escalationDetails, type TaskGroups } from "../../journal/task-groups.ts";
import { joined } from "../../journal/wording.ts";
import { describeCaveat, isNoticed } from "../../model/evidence.ts";
import { oneLine } from "../../text/bound.ts";
import { count, shortCommit } from "../../text/units.ts";
import { KeyLink, Prose } from "./parts.tsx";

const MOST_ROWS = 12;
/** Up to this many rows, each has its note on a second line. */
const MOST_TALL_ROWS = 6;
const NOTE_LENGTH = 200;

interface Row {
  key: string;
  note: string;
  /** A word that is shown even where there is no room for the note. */
  tag?: string;
}

interface Column {
  id: string;
  title: string;
  tone: string;
  rows: Row[];
  /** Where the rows that do not fit are. */
  rest: string;
  total?: number;
}

export function Outcomes({ state, groups }: { state: RunState; groups: TaskGroups }): VNode | null {
  const columns = columnsOf(state, groups).filter(({ rows }) => rows.length > 0);
  if (columns.length === 0) return null;
  return (
    <div id="outcomes">
      {columns.map(({ id, title, tone, rows, rest, total = rows.length }) => (
        <section id={id} class={`card ${tone}`} aria-label={title}>
          <h2>
            {title} <span>{total}</span>
          </h2>
          <ul class={rows.length <= MOST_TALL_ROWS ? "tall" : undefined}>
            {rows.slice(0, MOST_ROWS).map(({ key, note, tag }) => (
              <li>
                <KeyLink state={state} task={key} />
                {tag && <span class="tag">{tag}</span>}
                <small>
                  <Prose text={oneLine(note, NOTE_LENGTH)} />
                </small>
              </li>
            ))}
          </ul>
          {total > MOST_ROWS && <a href={rest}>and {total - MOST_ROWS} more</a>}
        </section>
      ))}
    </div>
  );
}

function columnsOf({ totals }: RunState, { tasks, done }: TaskGroups): Column[] {
  const needs = tasks["needs-person"].map((task) => ({
    key: task.view.key,
    note: task.view.question ? gistOf(task.view.question) : joined(task.view.why, escalationDetails(task)),
    tag: task.view.question && "question",
  }));
  const reverts = (totals.reverts ?? []).map(({ task, why, restored }) => ({
    key: task,
    note: why,
    tag: restored ? "restored" : "reverted",
  }));
  const caveats = tasks.done.flatMap(caveatRow);
  const title =
    reverts.length === 0 ? "Landed with caveats" : caveats.length === 0 ? "Reverted" : "Reverted, or with caveats";
  const landed = tasks.done.map(({ view, landed: commit, fixRounds }) => ({
    key: view.key,
    note: joined(commit ? shortCommit(commit) : view.why, fixRounds > 0 && count(fixRounds, "fix round")),
  }));
  // A person may have closed a task, which is then done without having landed.
  const doneTitle = tasks.done.every(({ merge }) => merge === "made") ? "Landed" : "Done";
  return [
    { id: "for-you", title: "Needs you", tone: "needs-person", rows: needs, rest: "#needs" },
    { id: "to-read", title, tone: "fix", rows: [...reverts, ...caveats], rest: "#notes" },
    { id: "landed", title: doneTitle, tone: "done", rows: landed, rest: "#tasks", total: done },
  ];
}

/** An agent often explains before it asks. */
const gistOf = (question: string): string =>
  question.split(/\n|(?<=[.?!])\s/).find((sentence) => sentence.endsWith("?")) ?? question;

function caveatRow({ view, caveats = [] }: TaskState): Row[] {
  const own = caveats.filter((caveat) => !isNoticed(caveat));
  const [first] = own;
  if (!first) return [];
  return [{ key: view.key, note: describeCaveat(first), tag: count(own.length, "caveat") }];
}
