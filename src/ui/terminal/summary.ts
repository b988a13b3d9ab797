import { escalationDetails, groupTasks, taskName } from "../../journal/task-groups.ts";
import type { Revert, RunState, TaskState } from "../../journal/state.ts";
import { howToAllow } from "../../text/refused-hosts.ts";
import { count, formatDuration, shortCommit } from "../../text/units.ts";
import {
  endingOf,
  joined,
  mergesMade,
  price,
  spentInFull,
  type RunStatus,
  RUN_STATUS_LABELS,
  tally,
  targetHeadline,
} from "../../journal/wording.ts";
import { block, type TextStyle, inline, type Paint, questionLines } from "./style.ts";
import { type Caveat, describeCaveat, isNoticed } from "../../model/evidence.ts";

const LISTED = 15;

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
  const { done, working, waiting, ready, blocked, "needs-person": needy } = groups.tasks;
  const left = [...working, ...waiting, ...ready, ...blocked];
  const withOmissions = [...needy, ...done, ...working, ...waiting].filter(({ view }) => view.omissions);
  const { cost, startedAt, target, reverts = [], proposal, refusedHosts = [] } = state.totals;

  const heading = ({ view }: TaskState): string => `  ${paint("cyan", inline(view.name))} ${inline(view.title, 100)}`;
  const needs = (task: TaskState): string[] => {
    const { why, next, changeUrl, url, branch } = task.view;
    const inlined = (...texts: (string | undefined)[]): string[] => texts.flatMap((text) => (text ? inline(text) : []));
    const where = joined(changeUrl ?? url, !changeUrl && branch && `Its work is on ${branch}.`);
    const lines = [inline(why), ...questionLines(escalationDetails(task)), ...inlined(next && `Next: ${next}`, where)];
    return [heading(task), ...lines.map((line) => `    ${line}`)];
  };
  const revertLines = ({ task, why, url, restored }: Revert): string[] => [
    `  ${joined(paint("cyan", inline(taskName(state, task))), restored && "restored", url && inline(url))}`,
    `    ${inline(why, 2000)}`,
  ];
  const noted = (task: TaskState, note: string): string => heading(task) + paint("dim", note && ` · ${inline(note)}`);
  const section = (format: TextStyle, title: string, size: number, lines: string[]): string[] =>
    size === 0 ? [] : [paint("bold", paint(format, `${title} (${size})`)), ...lines, ""];
  const some = (tasks: TaskState[], size: number, note: (task: TaskState) => string): string[] => [
    ...tasks.slice(0, LISTED).map((task) => noted(task, note(task))),
    ...(size > LISTED ? [paint("dim", `  and ${size - LISTED} more: see ralph ui`)] : []),
  ];

  const entry = (title: string, texts: string[]): string[][] =>
    texts.length > 0 ? [[title, ...texts.map((text) => `    ${inline(text, 600)}`)]] : [];
  const withCaveats = (title: string, all: Caveat[] = []): string[][] =>
    entry(title, all.filter((caveat) => !isNoticed(caveat)).map(describeCaveat));
  const noticed = [...state.tasks.values()].flatMap((task) =>
    entry(heading(task), task.caveats?.filter(isNoticed).map(({ text }) => text) ?? []),
  );
  const caveats = [
    ...[...state.tasks.values()].flatMap((task) => withCaveats(noted(task, task.view.changeUrl ?? ""), task.caveats)),
    ...withCaveats(`  ${paint("cyan", inline(state.totals.about?.target ?? ""))}`, state.totals.targetCaveats),
  ];

  const { why = "", next } = (explain && endingOf(state, status)) || {};
  return [
    ...section("yellow", "Needs you", needy.length, needy.flatMap(needs)),
    ...section("yellow", "Reverted", reverts.length, reverts.flatMap(revertLines)),
    ...section("yellow", "Caveats", caveats.length, caveats.flat()),
    ...section("green", "Done", groups.done, some(done, groups.done, doneNote)),
    ...section("dim", "Noticed and left alone", noticed.length, noticed.flat()),
    ...section(
      "dim",
      "Left",
      left.length,
      some(left, left.length, ({ view }) => view.why),
    ),
    ...section(
      "yellow",
      "Not given to the agent",
      withOmissions.length,
      some(withOmissions, withOmissions.length, ({ view }) => view.omissions?.join(" ") ?? ""),
    ),
    ...section(
      "yellow",
      "Refused by the sandbox",
      refusedHosts.length,
      [refusedHosts.join(", "), howToAllow(refusedHosts)].filter(Boolean).flatMap(paragraph),
    ),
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

const doneNote = ({ view, landed, fixRounds, cost }: TaskState): string =>
  joined(
    view.changeUrl ?? (landed && shortCommit(landed)),
    fixRounds > 0 && count(fixRounds, "fix round"),
    price(cost),
  );
