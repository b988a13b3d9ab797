/** Makes one list of checks from check runs, commit statuses and workflow runs. */
import type { Check } from "../../../model/task.ts";
import { sameName } from "../../shared/labels.ts";
import type { RollupContext } from "../read/types.ts";

/** What a check's id is made of. `run` is the workflow run that can be started again. */
export type CheckOrigin =
  | { kind: "check"; id: number; run?: number }
  | { kind: "run"; run: number; attempt: number }
  | { kind: "status"; id: string }
  | { kind: "required"; name: string };

export const idOf = (origin: CheckOrigin): string => JSON.stringify(origin);
export const originOf = ({ id }: Check): CheckOrigin => JSON.parse(id) as CheckOrigin;

/** One attempt at a check. */
export interface CheckAttempt extends Omit<Check, "id"> {
  origin: CheckOrigin;
  /** The id of its workflow, or of its App's suite. Names are not unique. */
  source?: number;
  workflow?: string;
  event?: string;
  /** As GitHub words it, in either case. */
  conclusion?: string | null;
}

export interface WorkflowRun {
  id: number;
  attempt: number;
  workflow: number;
  name: string;
  event: string;
  conclusion: string | null;
  url: string;
  at: number;
  /** Anyone can start one for the same commit, with a pull request from their fork. */
  foreign: boolean;
}

/** Copilot's review goes red when its quota is spent, which says nothing of the change. */
const isCopilots = ({ name, workflow = "", event }: CheckAttempt): boolean =>
  name === "copilot-pull-request-reviewer" || (event === "dynamic" && /copilot/i.test(workflow));

export function stateOf(outcome: string | null): Check["state"] {
  const word = outcome?.toUpperCase() ?? "PENDING";
  if (["SUCCESS", "SKIPPED", "NEUTRAL"].includes(word)) return "passed";
  return ["PENDING", "EXPECTED", "STALE"].includes(word) ? "pending" : "failed";
}

export function attemptOf(context: RollupContext): CheckAttempt {
  if (context.__typename === "StatusContext") {
    const { id, context: name, state, targetUrl } = context;
    return { origin: { kind: "status", id }, name, state: stateOf(state), url: targetUrl ?? undefined };
  }
  const run = context.checkSuite.workflowRun;
  return {
    origin: { kind: "check", id: context.databaseId ?? 0, run: run?.databaseId ?? undefined },
    name: context.name,
    state: stateOf(context.status === "COMPLETED" ? context.conclusion : null),
    url: context.detailsUrl ?? undefined,
    source: (run?.workflow ?? context.checkSuite).databaseId ?? undefined,
    conclusion: context.conclusion,
    workflow: run?.workflow.name,
    event: run?.event,
  };
}

export const runOf = ({ origin }: CheckAttempt): number | undefined => ("run" in origin ? origin.run : undefined);

const ended = ({ conclusion }: CheckAttempt, word: string): boolean => conclusion?.toUpperCase() === word;
const lastOfEach = (reports: readonly CheckAttempt[], key: (report: CheckAttempt) => unknown[]): CheckAttempt[] => [
  ...new Map(reports.map((report) => [JSON.stringify(key(report)), report])).values(),
];

/** Earlier attempts and earlier runs stay listed. Ids grow, so the highest is the newest. */
export function latestAttempts(reports: readonly CheckAttempt[]): CheckAttempt[] {
  const age = ({ origin }: CheckAttempt): number => (origin.kind === "check" ? origin.id : 0);
  const job = ({ name, source, event, origin }: CheckAttempt): unknown[] => [origin.kind, name, source, event];
  const byAge = (a: CheckAttempt, b: CheckAttempt): number => age(a) - age(b);
  const attempts = lastOfEach(reports.toSorted(byAge), (report) => [...job(report), runOf(report)]).sort(byAge);
  const skipped = attempts.filter((report) => ended(report, "SKIPPED"));
  const ran = attempts.filter((report) => !skipped.includes(report));
  // The later run may have no job of that name: a matrix that is cancelled early is never spelled out.
  const isReplaced = (report: CheckAttempt): boolean =>
    ended(report, "CANCELLED") &&
    ran.some(
      (later) =>
        later.source === report.source && later.event === report.event && (runOf(later) ?? 0) > (runOf(report) ?? 0),
    );
  // A run for a label or an edit may skip a job, which does not undo what that job found.
  return lastOfEach([...skipped, ...ran.filter((report) => !isReplaced(report))], job);
}

/** Runs that their jobs do not speak for: awaiting approval, unable to start, or with a job yet to be created. */
export function runsWithoutJobs(runs: readonly WorkflowRun[], reports: readonly CheckAttempt[]): CheckAttempt[] {
  const latest = new Map(runs.toSorted((a, b) => a.id - b.id).map((run) => [`${run.event} ${run.workflow}`, run]));
  return [...latest.values()].flatMap(({ id, attempt, name, event, conclusion, url }) => {
    const state = conclusion === "action_required" ? "cannot-run" : stateOf(conclusion);
    const told = state === "passed" || reports.some((report) => runOf(report) === id && report.state === state);
    return told ? [] : { origin: { kind: "run", run: id, attempt }, name, state, url, workflow: name, event };
  });
}

/** `ignored` names a check, all the jobs of a matrix, a workflow, or `workflow / job`. */
export function checksOf(
  reports: readonly CheckAttempt[],
  required: readonly string[],
  ignored: readonly string[],
): Check[] {
  const missing = required
    .filter((name) => !reports.some((report) => report.name === name))
    .map((name): CheckAttempt => ({ origin: { kind: "required", name }, name, state: "pending" }));
  const isIgnored = ({ name, workflow = "" }: CheckAttempt): boolean =>
    [name, name.replace(/ \(.*\)$/, ""), workflow, `${workflow} / ${name}`].some((each) =>
      ignored.some((other) => sameName(each, other)),
    );
  return [...reports, ...missing]
    .filter((report) => !isCopilots(report) && !isIgnored(report))
    .map(({ origin, name, state, url }) => ({ id: idOf(origin), name, state, url }));
}
