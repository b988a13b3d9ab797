import type { RunState, TaskState } from "../../journal/state.ts";
import { escalationDetails, groupTasks } from "../../journal/task-groups.ts";
import {
  endingOf,
  fixRoundsOf,
  joined,
  mergesMade,
  price,
  RUN_STATUS_LABELS,
  type RunStatus,
  spentInFull,
  tally,
  targetHeadline,
} from "../../journal/wording.ts";
import { howToAllow } from "../../text/refused-hosts.ts";
import { count, formatDuration, shortCommit } from "../../text/units.ts";
import { type Note, notesOf } from "../notes.ts";
import { block, inline, inlineEach, isolated, type Paint, questionLines, type TextStyle } from "./style.ts";

const MOST_LISTED = 15;

export const RUN_STATUS_STYLES: Record<RunStatus, TextStyle> = {
  running: "cyan",
  complete: "green",
  "needs-person": "yellow",
  limit: "yellow",
  interrupted: "yellow",
  error: "red",
  killed: "red",
};

/** What needs the user, what landed, what is left, and what it cost. */
export function summary(state: RunState, status: RunStatus, paint: Paint, { explain = true } = {}): string[] {
  const groups = groupTasks(state);
  const { done, working, waiting, ready, blocked, "needs-person": needPerson } = groups.tasks;
  const { reverted, caveat, noticed, withheld } = notesOf(state);
  const { cost, startedAt, target, proposal, refusedHosts = [] } = state.totals;

  const heading = (key: string, note = ""): string => {
    const { name = key, title = "" } = state.tasks.get(key)?.view ?? {};
    const label = `  ${paint("cyan", isolated(name))} ${isolated(title, 100)}`.trimEnd();
    return label + paint("dim", note && ` · ${inline(note)}`);
  };
  const needEntry = (task: TaskState): string[] => {
    const { key, why, next, changeUrl, url, branch } = task.view;
    const where = joined(changeUrl ?? url, !changeUrl && branch && `Its work is on ${branch}.`);
    const lines = [
      inline(why),
      ...questionLines(escalationDetails(task)),
      ...inlineEach(next && `Next: ${next}`, where),
    ];
    return [heading(key), ...lines.map((line) => `    ${line}`)];
  };
  const noteEntry = ({ subject, texts, url, since }: Note): string[] => [
    heading(subject, joined(since, url)),
    ...texts.map((text) => `    ${inline(text, 2000)}`),
  ];
  const doneEntries = done.map((task) => [heading(task.view.key, doneNote(task))]);
  const leftEntries = [...working, ...waiting, ...ready, ...blocked].map(({ view }) => [heading(view.key, view.why)]);
  const refusal = [refusedHosts.join(", "), howToAllow(refusedHosts)].filter(Boolean).map(paragraph);

  const section = (style: TextStyle, title: string, entries: string[][], size = entries.length): string[] =>
    size === 0 ? [] : [paint("bold", paint(style, `${title} (${size})`)), ...entries.flat(), ""];
  const shortSection: typeof section = (style, title, entries, size = entries.length) => {
    const more = size > MOST_LISTED ? [paint("dim", `  and ${size - MOST_LISTED} more: see ralph ui`)] : [];
    return section(style, title, [...entries.slice(0, MOST_LISTED), more], size);
  };

  const { why = "", next } = (explain && endingOf(state, status)) || {};
  return [
    ...section("yellow", "Needs you", needPerson.map(needEntry)),
    ...section("yellow", "Reverted", reverted.map(noteEntry)),
    ...section("yellow", "Caveats", caveat.map(noteEntry)),
    ...shortSection("green", "Done", doneEntries, groups.done),
    ...section("dim", "Noticed and left alone", noticed.map(noteEntry)),
    ...shortSection("dim", "Left", leftEntries),
    ...shortSection("yellow", "Not given to the agent", withheld.map(noteEntry)),
    ...section("yellow", "Refused by the sandbox", refusal, refusedHosts.length),
    ...(target
      ? [inline(joined(targetHeadline(target), target.state !== "green" && target.why !== why && target.why), 2000), ""]
      : []),
    ...(proposal ? [`${inline(proposal.branch)} is ready for your review: ${inline(proposal.url)}`, ""] : []),
    joined(paint("bold", paint(RUN_STATUS_STYLES[status], RUN_STATUS_LABELS[status])), tally(groups)),
    ...[why, next && `Next: ${next}`].flatMap((text) => (text ? paragraph(text) : [])),
    `  ${joined(count(cost.calls, "iteration"), formatDuration(state.at - startedAt), mergesMade(state), spentInFull(cost))}`,
  ];
}

const paragraph = (text: string): string[] => block(text, "").map((line) => `  ${inline(line, 2000)}`);

const doneNote = (task: TaskState): string =>
  joined(task.view.changeUrl ?? (task.landed && shortCommit(task.landed)), fixRoundsOf(task), price(task.cost));
