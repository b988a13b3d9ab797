import { LRUCache } from "lru-cache";
import type { Change } from "../../../model/task.ts";
import { ignoreStatus } from "../client/faults.ts";
import type { Connection } from "../connect.ts";
import { readCheckedCommit } from "../read/checked-commit.ts";
import type { CheckedCommit, Pull } from "../read/types.ts";
import { ACTIONS_BOT } from "../trust/maintainers.ts";
import {
  attemptOf,
  type CheckAttempt,
  checksOf,
  latestAttempts,
  runOf,
  runsWithoutJobs,
  type WorkflowRun,
} from "./checks.ts";
import { type MissingRun, missingRuns, missingServices, withEditTriggers } from "./missing-checks.ts";
import { readJobs, readRuns, readStatuses } from "./runs.ts";
import { TargetOnlyServices } from "./target-only-services.ts";
import { WorkflowReader } from "./workflow-reader.ts";

const UNREADABLE = "a check that this token cannot read";

/** Reads the checks on a commit, and works out which have yet to report. */
export class CheckReader {
  readonly workflows: WorkflowReader;
  readonly #ignored: readonly string[];
  /** Recent lists of workflow runs that left nothing to wait for, so that they need not be read again. */
  readonly #finishedRuns = new LRUCache<string, WorkflowRun[]>({ max: 200, ttl: 5000 });
  /** The target's checks from services other than Actions. They are remembered, since a fresh merge has none yet. */
  readonly #seenOnTarget = new Set<string>();
  readonly #targetOnly: TargetOnlyServices;

  /** `home` is the repository that the pull requests come from. */
  constructor(
    private readonly connection: Connection,
    private readonly home = connection.repository.name,
  ) {
    this.workflows = new WorkflowReader(connection);
    this.#ignored = connection.project.config.ignoreChecks;
    this.#targetOnly = new TargetOnlyServices(connection, async (commit) => {
      const checked = await readCheckedCommit(connection, commit);
      return checked ? (await this.attemptsOn(checked)).map(({ name }) => name) : [];
    });
  }

  /** `required` names the checks that the branch rules ask for. */
  async ofPull(
    pull: Pull,
    tip: CheckedCommit,
    target: CheckedCommit | undefined,
    required: readonly string[],
  ): Promise<Pick<Change, "checks" | "uncertainChecks">> {
    const { attempts, missing, hasWorkflows } = await this.#withWorkflows(pull, await this.attemptsOn(tip), target);
    // Events that Actions' own token causes may start no workflow at all.
    const isAwaited = (run: MissingRun): boolean => run.required && this.connection.viewer !== ACTIONS_BOT;
    // Without the Checks API, other Apps' checks never show. Only GitHub's merge state tells that one has not passed.
    const hidesCheck = pull.mergeStateStatus === "UNSTABLE" && attempts.every(({ state }) => state === "passed");
    const byRules = tip.contexts ? required : hidesCheck ? [UNREADABLE] : [];
    const awaited = [...byRules, ...missing.filter(isAwaited).map(({ name }) => name)];
    const checks = checksOf(attempts, awaited, this.#ignored);

    // A check that ran on the target may yet report here. That guess is needless for workflows whose triggers are known.
    const onTarget = (target?.contexts ?? []).map(attemptOf);
    const services = onTarget.filter(({ event }) => event === undefined);
    const ofUnknownWorkflows =
      hasWorkflows || checks.length > 0 ? [] : onTarget.filter(({ event }) => event !== "dynamic");
    for (const name of this.#namesOf(services)) this.#seenOnTarget.add(name);
    // Without the Checks API, a required check that is unseen may be what blocks the pull request.
    const mayBlock = !tip.contexts && pull.mergeStateStatus === "BLOCKED" ? required : [];
    this.#targetOnly.sawOnPull(attempts.map(({ name }) => name));
    const unreported = await this.#targetOnly.mayReportOnPull(
      missingServices([...this.#seenOnTarget, ...this.#namesOf(ofUnknownWorkflows)], attempts),
      { name: pull.baseRefName, head: target?.commit, reports: onTarget.length },
    );
    const others = [...new Set([...unreported, ...missingServices(mayBlock, attempts)])];
    const uncertainChecks = [
      ...missing.filter((run) => !isAwaited(run)).map(({ name }) => name),
      ...others.filter((name) => !byRules.includes(name)).map((name) => `the check "${name}"`),
    ];
    return { checks, uncertainChecks };
  }

  #namesOf(attempts: readonly CheckAttempt[]): string[] {
    return checksOf(attempts, [], this.#ignored).map(({ name }) => name);
  }

  async attemptsOn({ commit, contexts }: CheckedCommit): Promise<CheckAttempt[]> {
    return contexts?.map(attemptOf) ?? this.#withoutChecksApi(commit);
  }

  /** Once no job is pending, adds the workflow runs that show no job, and finds the workflows that have not started. */
  async #withWorkflows(
    pull: Pull,
    listed: CheckAttempt[],
    target: CheckedCommit | undefined,
  ): Promise<{ attempts: CheckAttempt[]; missing: MissingRun[]; hasWorkflows: boolean }> {
    const { workflows, expected } = await this.workflows.read(pull, target?.commit ?? pull.headRefOid);
    const hasWorkflows = workflows.length > 0;
    const known = checksOf(latestAttempts(listed), [], this.#ignored);
    if (!hasWorkflows || known.some(({ state }) => state === "pending")) {
      return { attempts: withEditTriggers({ attempts: latestAttempts(listed), workflows }), missing: [], hasWorkflows };
    }

    const key = JSON.stringify([pull.headRefOid, known, pull.readyAt]);
    const cached = this.#finishedRuns.get(key);
    const all = cached ?? (await readRuns(this.connection, pull.headRefOid, this.home).catch(ignoreStatus(403, 404)));
    const runs = all?.filter(({ foreign }) => !foreign);
    const jobs = latestAttempts(listed.filter((job) => !all?.some(({ id, foreign }) => foreign && id === runOf(job))));
    const jobless = runsWithoutJobs(runs ?? [], jobs);
    const reported = { attempts: jobs, runs, workflows, readyAt: pull.readyAt };
    const missing = await this.workflows.onlyEnabled(missingRuns(expected, reported, this.#ignored));
    if (!cached && known.length > 0 && jobless.length + missing.length === 0) this.#finishedRuns.set(key, all);
    return { attempts: [...withEditTriggers(reported), ...jobless], missing, hasWorkflows };
  }

  /** A fine-grained token may read jobs and statuses, but no check runs. A refusal throws, since it is not "no CI". */
  async #withoutChecksApi(commit: string): Promise<CheckAttempt[]> {
    const attempts = await readStatuses(this.connection, commit);
    for (const run of await readRuns(this.connection, commit, this.home)) {
      if (!run.foreign) attempts.push(...(await readJobs(this.connection, run)));
    }
    return attempts;
  }
}
