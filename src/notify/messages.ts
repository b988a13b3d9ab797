import type { JournalEntryOf, TargetView, TaskView } from "../events.ts";
import { escalationDetails, groupTasks, taskName } from "../journal/task-groups.ts";
import type { RunState } from "../journal/state.ts";
import { isNoticed } from "../model/evidence.ts";
import { oneLine } from "../text/bound.ts";
import { inertText, printable } from "../text/inert.ts";
import { formatDuration } from "../text/units.ts";
import { joined, spent, RUN_STATUS_LABELS, tally, targetHeadline } from "../journal/wording.ts";

export interface Notification {
  /** What the command reads. */
  json: {
    version: 1;
    event: "needs-person" | "target-changed" | "reverted" | "restored" | "run-ended";
    project: string;
    text: string;
  } & Record<string, unknown>;
  /** What the webhook gets, in Slack's markup. */
  slack: string;
}

/** A piece of a line, perhaps a link. It is cut to one short line, unless `whole` is set. */
type Phrase = string | { text: string; url?: string; whole?: true };

const TASKS_NAMED = 10;

export function needsPerson(task: TaskView, state: RunState): Notification {
  const known = state.tasks.get(task.key);
  const details = known && escalationDetails(known);
  return notification("needs-person", state, { task, details: task.question ?? known?.escalation }, [
    ["Needs you: ", link(task)],
    [task.why],
    ...(task.question ? [[{ text: task.question, whole: true } as const]] : details ? [[details]] : []),
    ...(task.next ? [[`Next: ${task.next}`]] : []),
  ]);
}

export const targetChanged = (target: TargetView, state: RunState): Notification =>
  notification("target-changed", state, { target }, [
    [targetHeadline(target)],
    ...(target.state === "green" ? [] : [[target.why]]),
    ...(target.next ? [[`Next: ${target.next}`]] : []),
  ]);

export function revertedOrRestored(entry: JournalEntryOf<"reverted" | "restored">, state: RunState): Notification {
  const { type, commit, target, why, url } = entry;
  const task = state.tasks.get(entry.task)?.view;
  const text = joined(taskName(state, entry.task), task?.title);
  return notification(type, state, { task, commit, target, why, url }, [
    [`${type === "reverted" ? "Reverted" : "Restored"} on ${target}: `, { text, url }],
    [why],
  ]);
}

export function runEnded({ outcome, why, next }: JournalEntryOf<"run-ended">, state: RunState): Notification {
  const groups = groupTasks(state);
  const { done, total } = groups;
  const waiting = groups.tasks["needs-person"].map(({ view }) => view);
  const withCaveats = groups.tasks.done.filter(({ caveats }) => caveats?.some((caveat) => !isNoticed(caveat)));
  const { cost, startedAt, proposal, target, reverts = [] } = state.totals;
  return notification(
    "run-ended",
    state,
    { outcome, why, next, done, total, needsPerson: waiting, cost, target, reverts },
    [
      [joined(RUN_STATUS_LABELS[outcome], tally(groups), formatDuration(state.at - startedAt), spent(cost))],
      [why],
      ...(next ? [[`Next: ${next}`]] : []),
      ...waiting.slice(0, TASKS_NAMED).map((task) => ["• ", link(task), `: ${task.why}`]),
      ...reverts
        .slice(0, TASKS_NAMED)
        .map(({ task, url, restored }) => [
          restored ? "Reverted and restored: " : "Reverted: ",
          { text: taskName(state, task), url },
        ]),
      ...withCaveats.slice(0, TASKS_NAMED).map(({ view }) => ["Landed with caveats: ", link(view)]),
      ...(target ? [[targetHeadline(target)]] : []),
      ...(proposal ? [["Ready for your review: ", { text: proposal.branch, url: proposal.url }]] : []),
    ],
  );
}

const link = ({ name, title, changeUrl, url }: TaskView): Phrase => ({
  text: `${name} ${title}`,
  url: changeUrl ?? url,
});

function notification(
  event: Notification["json"]["event"],
  state: RunState,
  facts: object,
  lines: Phrase[][],
): Notification {
  const project = state.totals.about?.project ?? "";
  const render = (phrase: (part: Phrase) => string): string =>
    phrase(project ? `Ralph in ${project}: ` : "Ralph: ") + lines.map((line) => line.map(phrase).join("")).join("\n");
  return { json: { version: 1, event, project, text: render(plain), ...facts }, slack: render(slack) };
}

function textOf(part: Phrase): string {
  const { text, whole } = typeof part === "string" ? { text: part, whole: false } : part;
  return !whole && (text.length > 500 || text.includes("\n")) ? oneLine(text, 500) : text;
}

const plain = (part: Phrase): string =>
  printable(textOf(part) + (typeof part !== "string" && part.url ? ` (${part.url})` : ""));

/** Slack reads `<…>` as a link, or as a mention of the whole channel. */
const escape = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** `inertText` disarms `@channel`, which Slack-compatible services read as a mention. */
function slack(part: Phrase): string {
  const text = escape(inertText(textOf(part)));
  return typeof part !== "string" && part.url ? `<${escape(part.url)}|${text}>` : text;
}
