/** Picks out the checks that a push to the target started, from all that GitHub lists on a commit. */
import type { TargetCheck } from "../../../model/target.ts";
import {
  type CheckAttempt,
  endedAs,
  isRelevant,
  idOf,
  latestAttempts,
  runOf,
  runsWithoutJobs,
  type WorkflowRun,
} from "../ci/checks.ts";

/** What has reported on one commit. */
export interface Reports {
  attempts: CheckAttempt[];
  /** Undefined where the workflow runs were not needed, or the token may not read them. */
  runs?: WorkflowRun[];
}

/**
 * Scheduled and manual runs attach to whatever commit is the head at the time, and a feature's branch shares commits
 * with its base. Neither says anything of a push to the target.
 */
export function pushReports({ attempts, runs }: Reports, branch: string): Reports {
  const own = runs?.filter((run) => run.event === "push" && !run.foreign && run.branch === branch);
  const isOthers = (attempt: CheckAttempt): boolean =>
    runs?.some((run) => run.id === runOf(attempt) && !own?.includes(run)) ?? false;
  const pushed = attempts.filter((attempt) => (attempt.event ?? "push") === "push" && !isOthers(attempt));
  return { attempts: latestAttempts(pushed), runs: own };
}

export function targetChecks({ attempts, runs = [] }: Reports, ignored: readonly string[]): TargetCheck[] {
  const all = [...attempts, ...runsWithoutJobs(runs, attempts)];
  return all
    .filter((attempt) => isRelevant(attempt, ignored) && !endedAs(attempt, "SKIPPED"))
    .map((attempt) => {
      const { origin, name, url } = attempt;
      const run = runs.find(({ id }) => id === runOf(attempt));
      const state = stateOnTarget(attempt, run);
      const isQueuedRun = origin.kind === "run" && state === "pending";
      return { id: idOf(origin), name, url, state, retried: (run?.attempt ?? 1) > 1 && !isQueuedRun };
    });
}

function stateOnTarget(attempt: CheckAttempt, run: WorkflowRun | undefined): TargetCheck["state"] {
  if (attempt.state !== "failed") return attempt.state === "passed" ? "passed" : "pending";
  // A failed job cannot be re-run until its whole run has ended.
  if (run && run.conclusion === null) return "pending";
  // A run succeeds despite a failed job if the job is allowed to fail, or has been re-run since.
  if (run && endedAs(run, "SUCCESS")) return "passed";
  return endedAs(attempt.origin.kind === "run" && run ? run : attempt, "CANCELLED") ? "cancelled" : "failed";
}

/** Whether the workflow has since run to its end without this job, which was therefore renamed or removed. */
export function isRetired(attempt: CheckAttempt, later: readonly Reports[]): boolean {
  if (attempt.workflow === undefined) return false;
  // A job that needs another does not exist until that one has ended.
  const finished = later.filter(
    ({ runs }) => !runs?.some((run) => run.workflow === attempt.source && run.conclusion === null),
  );
  const jobs = finished.map(({ attempts }) => attempts.filter(({ source }) => source === attempt.source));
  const latest = jobs.find((ofRun) => ofRun.length > 0 && ofRun.every(({ state }) => state === "passed"));
  return latest !== undefined && !latest.some(({ name }) => name === attempt.name);
}
