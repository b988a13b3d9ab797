/** Works out the checks on each of the target's commits, from what has reported and from its workflow files. */
import { CHECKS_GRACE } from "../../../model/policy.ts";
import type { TargetCheck, TargetCommit } from "../../../model/target.ts";
import { type CheckAttempt, idOf, isRelevant, runOf } from "../ci/checks.ts";
import { missingRuns } from "../ci/missing-checks.ts";
import type { WorkflowReader } from "../ci/workflow-reader.ts";
import type { Connection } from "../connect.ts";
import { ACTIONS_BOT } from "../trust/maintainers.ts";
import { isRetired, type Reports, targetChecks } from "./push-checks.ts";
import type { CommitDetails, LoggedCommit } from "./commits.ts";

/** A move of the target from `parent` to `commit`, with what has reported on it. */
export type Push = LoggedCommit & CommitDetails & Reports;

interface PushContext {
  connection: Connection;
  workflows: WorkflowReader;
  branch: string;
  /** When this run of Ralph began. */
  openedAt: number;
}

type Missing = Pick<TargetCommit, "checks" | "uncertainChecks">;

/** `pushes` is newest first. */
export async function describePushes(context: PushContext, pushes: readonly Push[]): Promise<TargetCommit[]> {
  const { connection, workflows, branch } = context;
  const { ignoreChecks } = connection.project.config;
  const isOtherService = (attempt: CheckAttempt): boolean =>
    attempt.event === undefined && isRelevant(attempt, ignoreChecks);
  const latest = pushes.slice(1).find(({ attempts }) => attempts.some(isOtherService));
  const services = latest?.attempts.filter(isOtherService).map(({ name }) => name) ?? [];

  const commits: TargetCommit[] = [];
  for (const [index, push] of pushes.entries()) {
    const reported = targetChecks(await withoutRemovedJobs(context, push, pushes.slice(0, index)), ignoreChecks);
    const { checks = [], uncertainChecks = [] } = index === 0 ? await missingOnHead(context, push, services) : {};
    commits.push({
      commit: push.commit,
      // A revert counts whoever merged it, since the checks on it decide what becomes of the task.
      merge: push.byRalph || push.merge?.reversal?.kind === "revert" ? push.merge : undefined,
      checks: [...reported, ...checks],
      uncertainChecks,
      exempt: reported.length + services.length === 0 && (await workflows.filtersOut(push, branch)),
    });
  }
  return commits;
}

/** Leaves out the failures of jobs and workflows that have been removed since. They would otherwise stand for ever. */
async function withoutRemovedJobs(
  { workflows, branch }: PushContext,
  push: Push,
  later: readonly Push[],
): Promise<Reports> {
  const pathsIn = async ({ commit }: Push): Promise<string[]> =>
    (await workflows.onPush(commit, branch)).map(({ path }) => path);
  const [then, now] = await Promise.all([pathsIn(push), pathsIn(later[0] ?? push)]);
  const removed = push.runs?.filter(({ path }) => then.includes(path) && !now.includes(path)) ?? [];
  const gone = push.attempts.filter(
    (job) => job.state !== "passed" && (isRetired(job, later) || removed.some(({ id }) => id === runOf(job))),
  );
  return {
    attempts: push.attempts.filter((job) => !gone.includes(job)),
    runs: push.runs?.filter((run) => !removed.includes(run) && !gone.some((job) => runOf(job) === run.id)),
  };
}

/** The CI that has yet to report on the head. `services` are the checks that other services ran on an earlier commit. */
async function missingOnHead(context: PushContext, head: Push, services: readonly string[]): Promise<Partial<Missing>> {
  const { connection, workflows, branch } = context;
  const { checksTimeout, ignoreChecks } = connection.project.config;
  // CI that has not started on an old commit never will, so Ralph must not wait for it each time it starts.
  const age = context.openedAt - head.committedAt;
  if (age > checksTimeout) return {};

  const reported = { ...head, workflows: await workflows.onPush(head.commit, branch) };
  // A merge by Actions' own token starts no workflow.
  const expected = connection.viewer === ACTIONS_BOT ? [] : await workflows.expectedOnPush(head, branch);
  const checks: TargetCheck[] = [];
  const silent = services.filter((name) => !head.attempts.some((attempt) => attempt.name === name));
  const uncertainChecks = silent.map((name) => `the check "${name}"`);
  const missing = await workflows.onlyEnabled(missingRuns(expected, reported, ignoreChecks));
  for (const { required, name } of missing) {
    if (required) checks.push({ id: idOf({ kind: "required", name }), name, state: "pending", retried: false });
    else uncertainChecks.push(name);
  }
  return { checks, uncertainChecks: age > CHECKS_GRACE ? [] : uncertainChecks };
}
