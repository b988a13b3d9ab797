/** Compares the CI that is expected on a commit with the CI that has reported on it. */
import { type CheckAttempt, endedAs, isIgnored, runOf, type WorkflowRun } from "./checks.ts";
import type { Workflow } from "./workflow-file.ts";
import type { ExpectedRun } from "./workflow-triggers.ts";

export interface MissingRun {
  workflow: Workflow;
  /** True if the workflow must run, and false if Ralph cannot tell whether it will. */
  required: boolean;
  /** What is missing, in words. */
  name: string;
}

export interface ReportedCi {
  attempts: readonly CheckAttempt[];
  /** Undefined where the token may not read workflow runs. */
  runs?: readonly WorkflowRun[];
  /** All workflows of the repository, expected or not. */
  workflows: readonly Workflow[];
  /** When the pull request was last marked as ready. */
  readyAt?: number;
}

/** The checks that come from a workflow. A check that matches none of the workflow files is placed by its job's name. */
function jobsOf(workflow: Workflow, { attempts, runs, workflows }: ReportedCi): CheckAttempt[] {
  return attempts.filter((attempt) => {
    const path = runs?.find(({ id }) => id === runOf(attempt))?.path;
    const owners = workflows.filter((each) => (path ? each.path === path : each.name === attempt.workflow));
    if (owners.length > 0) return owners.some((owner) => owner.path === workflow.path);
    return attempt.workflow !== undefined && workflow.jobs.includes(attempt.name);
  });
}

/** Marks the jobs of the workflows that start again when the pull request's title or description is edited. */
export function withEditTriggers(reported: ReportedCi): CheckAttempt[] {
  const restarting = reported.workflows
    .filter(({ on }) => [on.pull_request, on.pull_request_target].some((trigger) => trigger?.types?.includes("edited")))
    .flatMap((workflow) => jobsOf(workflow, reported))
    .filter(({ event }) => event !== "push");
  return reported.attempts.map((job) => (restarting.includes(job) ? { ...job, rerunsOnEdit: true } : job));
}

function missingRun(expected: ExpectedRun, reported: ReportedCi): MissingRun | undefined {
  const { workflow, certainty, forPullRequest, restartsWhenReady } = expected;
  const name = `the workflow "${workflow.name}"`;
  const isExpectedEvent = ({ event }: { event?: string }): boolean => !forPullRequest || event !== "push";
  const jobs = jobsOf(workflow, reported).filter(isExpectedEvent);
  const runs = reported.runs?.filter((run) => run.path === workflow.path && isExpectedEvent(run)) ?? [];
  if (jobs.length + runs.length === 0) return { workflow, required: certainty === "yes", name };

  // A job that was skipped on a draft looks as if it had passed.
  const { readyAt = 0 } = reported;
  if (runs.length === 0 || runs.some(({ at }) => at >= readyAt)) return undefined;
  const skipped = jobs.some((job) => endedAs(job, "SKIPPED"));
  if (restartsWhenReady && (skipped || workflow.looksAtDraft)) {
    return { workflow, required: true, name: `${name} on the ready pull request` };
  }
  return skipped && workflow.looksAtDraft
    ? { workflow, required: false, name: `the jobs that ${name} skipped on the draft` }
    : undefined;
}

/** The expected runs that have not started, without workflows that `ignore_checks` covers in full. */
export function missingRuns(
  expected: readonly ExpectedRun[],
  reported: ReportedCi,
  ignored: readonly string[],
): MissingRun[] {
  const matters = ({ workflow: { name, jobs } }: ExpectedRun): boolean =>
    (jobs.length > 0 ? jobs : [name]).some((job) => !isIgnored({ name: job, workflow: name }, ignored));
  return expected.filter(matters).flatMap((each) => missingRun(each, reported) ?? []);
}

/** A service names its checks differently on a branch and on a pull request: `travis-ci/push` and `travis-ci/pr`. */
export const serviceOf = (name: string): string => name.replace(/(\/[^/]*| - .*)$/, "");

/** The names among `onTarget` whose service has made none of these attempts. */
export const missingServices = (onTarget: Iterable<string>, attempts: readonly CheckAttempt[]): string[] =>
  [...onTarget].filter((name) => !attempts.some((attempt) => serviceOf(attempt.name) === serviceOf(name)));
