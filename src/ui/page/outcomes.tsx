/** Three lists side by side, so that each starts on the first screen however long the others are. */
import type { VNode } from "preact";
import type { RunState } from "../../journal/state.ts";
import { escalationDetails, type TaskGroups } from "../../journal/task-groups.ts";
import { fixRoundsOf, joined } from "../../journal/wording.ts";
import { oneLine } from "../../text/bound.ts";
import { count, shortCommit } from "../../text/units.ts";
import { hasLanded, notesOf } from "../notes.ts";
import { Prose, TaskLink } from "./components.tsx";

const MOST_ROWS = 12;
/** Up to this many rows, each has its note below it. */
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
  /** The address of the section that has all the rows. */
  fullList: string;
  total?: number;
}

export function Outcomes({ state, groups }: { state: RunState; groups: TaskGroups }): VNode | null {
  const columns = columnsOf(state, groups).filter(({ rows }) => rows.length > 0);
  if (columns.length === 0) return null;
  return (
    <div id="outcomes">
      {columns.map(({ id, title, tone, rows, fullList, total = rows.length }) => (
        <section id={id} class={`card ${tone}`} aria-label={title}>
          <h2>
            {title} <span>{total}</span>
          </h2>
          <ul class={rows.length <= MOST_TALL_ROWS ? "tall" : undefined}>
            {rows.slice(0, MOST_ROWS).map(({ key, note, tag }) => (
              <li>
                <TaskLink state={state} task={key} />
                {tag && <span class="tag">{tag}</span>}
                <small>
                  <Prose text={oneLine(note, NOTE_LENGTH)} />
                </small>
              </li>
            ))}
          </ul>
          {total > MOST_ROWS && <a href={fullList}>and {total - MOST_ROWS} more</a>}
        </section>
      ))}
    </div>
  );
}

function columnsOf(state: RunState, { tasks, done }: TaskGroups): Column[] {
  const needs = tasks["needs-person"].map((task) => ({
    key: task.view.key,
    note: task.view.question ? questionIn(task.view.question) : joined(task.view.why, escalationDetails(task)),
    tag: task.view.question && "question",
  }));
  const notes = notesOf(state);
  const reverts = notes.reverted.map(({ subject, texts, since = "reverted" }) => ({
    key: subject,
    note: texts.join(" "),
    tag: since,
  }));
  const caveats = notes.caveat
    .filter(({ subject }) => state.tasks.get(subject)?.view.state === "done")
    .map(({ subject, texts }) => ({ key: subject, note: texts.join(" "), tag: count(texts.length, "caveat") }));
  const title =
    reverts.length === 0 ? "Landed with caveats" : caveats.length === 0 ? "Reverted" : "Reverted, or with caveats";
  const landed = tasks.done.map((task) => ({
    key: task.view.key,
    note: joined(task.landed ? shortCommit(task.landed) : task.view.why, fixRoundsOf(task)),
  }));
  const doneTitle = tasks.done.every(hasLanded) ? "Landed" : "Done";
  return [
    { id: "for-you", title: "Needs you", tone: "needs-person", rows: needs, fullList: "#needs" },
    { id: "to-read", title, tone: "fix", rows: [...reverts, ...caveats], fullList: "#notes" },
    { id: "landed", title: doneTitle, tone: "done", rows: landed, fullList: "#tasks", total: done },
  ];
}

/** The first sentence that ends in a question mark, since an agent often explains before it asks. */
const questionIn = (message: string): string =>
  message.split(/\n|(?<=[.?!])\s/).find((sentence) => sentence.endsWith("?")) ?? message;
