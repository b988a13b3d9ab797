/** Makes one list of checks from check runs, commit statuses and workflow runs. */
import type { Check } from "../../../model/task.ts";
import { sameName } from "../../shared/labels.ts";
import type { RollupContext } from "../read/types.ts";

/** Where a check comes from. It is stored as the check's id. `run` is the workflow run that can be started again. */
export type CheckOrigin =
  | { kind: "check"; id: number; run?: number; cancelled?: true }
  | { kind: "run"; run: number; attempt: number }
  | { kind: "status"; id: string }
  | { kind: "required"; name: string };

export const idOf = (origin: CheckOrigin): string => JSON.stringify(origin);
export const originOf = ({ id }: Check): CheckOrigin => JSON.parse(id) as CheckOrigin;

/** One attempt at a check. */
export interface CheckAttempt extends Omit<Check, "id"> {
  origin: CheckOrigin;
  /** The id of the check's workflow, or of its App's suite. Checks from different sources can share a name. */
  source?: number;
  workflow?: string;
  event?: string;
  /** GitHub's word for the outcome: in capitals from GraphQL, and in small letters from REST. */
  conclusion?: string | null;
}

export interface WorkflowRun {
  id: number;
  attempt: number;
  workflow: number;
  /** The workflow's file. */
  path: string;
  name: string;
  event: string;
  branch: string | null;
  conclusion: string | null;
  url: string;
  at: number;
  /** The run is from a stranger's fork. Anyone can start one on the same commit by opening a pull request. */
  foreign: boolean;
}

/** Copilot's review shows as a check. That fails when its quota is spent, which says nothing about the change. */
const isCopilotReview = ({ name, workflow = "", event }: CheckAttempt): boolean =>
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

export const endedAs = ({ conclusion }: Pick<CheckAttempt, "conclusion">, word: string): boolean =>
  conclusion?.toUpperCase() === word;
const lastOfEach = (all: readonly CheckAttempt[], key: (attempt: CheckAttempt) => unknown[]): CheckAttempt[] => [
  ...new Map(all.map((attempt) => [JSON.stringify(key(attempt)), attempt])).values(),
];

/** The latest attempt at each check. GitHub also lists earlier attempts and runs, which have lower ids. */
export function latestAttempts(all: readonly CheckAttempt[]): CheckAttempt[] {
  const age = ({ origin }: CheckAttempt): number => (origin.kind === "check" ? origin.id : 0);
  const job = ({ name, source, event, origin }: CheckAttempt): unknown[] => [origin.kind, name, source, event];
  const byAge = (a: CheckAttempt, b: CheckAttempt): number => age(a) - age(b);
  const attempts = lastOfEach(all.toSorted(byAge), (attempt) => [...job(attempt), runOf(attempt)]).sort(byAge);
  const skipped = attempts.filter((attempt) => endedAs(attempt, "SKIPPED"));
  const ran = attempts.filter((attempt) => !skipped.includes(attempt));
  // A cancelled job is replaced by any later run, even one with no job of its name: a matrix that is cancelled early
  // keeps its unexpanded name.
  const isReplaced = (attempt: CheckAttempt): boolean =>
    endedAs(attempt, "CANCELLED") &&
    ran.some(
      (later) =>
        later.source === attempt.source && later.event === attempt.event && (runOf(later) ?? 0) > (runOf(attempt) ?? 0),
    );
  // A run triggered by a label or an edit may skip a job. The job's earlier result then still counts.
  return lastOfEach([...skipped, ...ran.filter((attempt) => !isReplaced(attempt))], job);
}

/** Workflow runs whose state no job shows: they await approval, cannot start, or have a job yet to be created. */
export function runsWithoutJobs(runs: readonly WorkflowRun[], all: readonly CheckAttempt[]): CheckAttempt[] {
  const latest = new Map(runs.toSorted((a, b) => a.id - b.id).map((run) => [`${run.event} ${run.workflow}`, run]));
  return [...latest.values()].flatMap(({ id, attempt: number, name, event, conclusion, url }) => {
    const state = conclusion === "action_required" ? "cannot-run" : stateOf(conclusion);
    const isShown = state === "passed" || all.some((attempt) => runOf(attempt) === id && attempt.state === state);
    return isShown
      ? []
      : { origin: { kind: "run", run: id, attempt: number }, name, state, url, workflow: name, event };
  });
}

/** A job's name without the parameters that its matrix adds. */
export const withoutMatrix = (name: string): string => name.replace(/ \(.*\)$/, "");

/** An entry of `ignored` names a check, all the jobs of a matrix, a workflow, or `workflow / job`. */
export const isIgnored = (
  { name, workflow = "" }: Pick<CheckAttempt, "name" | "workflow">,
  ignored: readonly string[],
): boolean =>
  [name, withoutMatrix(name), workflow, `${workflow} / ${name}`].some((each) =>
    ignored.some((other) => sameName(each, other)),
  );

/** Whether the check has a say in a merge. */
export const isRelevant = (attempt: CheckAttempt, ignored: readonly string[]): boolean =>
  !isCopilotReview(attempt) && !isIgnored(attempt, ignored);

const NEEDS_APPROVAL = "Runs that Actions' own token causes always need approval, so give Ralph another token.";

/** The relevant checks. A `required` check that has not reported is added as pending. */
export function checksOf(
  all: readonly CheckAttempt[],
  required: readonly string[],
  ignored: readonly string[],
): Check[] {
  const missing = required
    .filter((name) => !all.some((attempt) => attempt.name === name))
    .map((name): CheckAttempt => ({ origin: { kind: "required", name }, name, state: "pending" }));
  return [...all, ...missing]
    .filter((attempt) => isRelevant(attempt, ignored))
    .map((attempt) => {
      const { origin, name, state, url, rerunsOnEdit } = attempt;
      const cancelled = origin.kind === "check" && endedAs(attempt, "CANCELLED");
      const hint = state === "cannot-run" ? NEEDS_APPROVAL : undefined;
      return { id: idOf(cancelled ? { ...origin, cancelled } : origin), name, state, url, hint, rerunsOnEdit };
    });
}
