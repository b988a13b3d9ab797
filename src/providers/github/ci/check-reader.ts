import { LRUCache } from "lru-cache";
import { loadingCache } from "../../../cache.ts";
import { CHECKS_GRACE } from "../../../model/policy.ts";
import type { Change, Check } from "../../../model/task.ts";
import { ignoreStatus } from "../client/faults.ts";
import type { Connection } from "../connect.ts";
import { Workflows } from "../graphql/operations.ts";
import type { Pull, TargetBranch, CheckedCommit } from "../read/types.ts";
import { checksOf, latestAttempts, type CheckAttempt, attemptOf, runOf, runsWithoutJobs } from "./checks.ts";
import { readJobs, readRuns, readStatuses } from "./runs.ts";
import { readTriggers, startsFor, startsWhenReady, type Triggers } from "./workflow-triggers.ts";

const UNREADABLE = "a check that this token cannot read";
const ON_READY = "the run on ready_for_review";

/** Reads the checks on a commit, and works out which have yet to report. */
export class CheckReader {
  readonly #triggers = loadingCache(4, (tree) => this.#workflowsIn(tree));
  /** Recent results for which every workflow run had passed, so that the runs need not be read again. */
  readonly #complete = new LRUCache<string, CheckAttempt[]>({ max: 200, ttl: 5000 });

  /** `home` is the repository that the pull requests come from. */
  constructor(
    private readonly connection: Connection,
    private readonly home = connection.repository.name,
  ) {}

  async ofPull(
    pull: Pull,
    tip: CheckedCommit,
    target: TargetBranch,
    required: readonly string[],
  ): Promise<Pick<Change, "checks" | "uncertainChecks">> {
    const workflows = target.workflows ? await this.#triggers.forceFetch(target.workflows) : [];
    const byWorkflow = workflows.some((triggers) => startsFor(triggers, pull.headRefName, pull.baseRefName));
    // Such a workflow may have skipped its jobs while the pull request was a draft, which looks like passing.
    const startsOnReady = workflows.some((triggers) => startsWhenReady(triggers, pull.baseRefName));
    const isFresh = this.connection.options.clock.now() - (pull.readyAt ?? 0) < CHECKS_GRACE;
    const awaited = startsOnReady && isFresh ? pull.readyAt : undefined;
    const listed = await this.#listed(tip);
    const reports = workflows.length > 0 ? await this.#withRuns(tip.commit, listed, awaited) : latestAttempts(listed);
    const { ignoreChecks } = this.connection.project.config;
    // Without the Checks API, other Apps' checks never show. GitHub's merge state tells that one has not passed.
    const unseen = pull.mergeStateStatus === "UNSTABLE" && reports.every(({ state }) => state === "passed");
    const checks = checksOf(reports, tip.contexts ? required : unseen ? [UNREADABLE] : [], ignoreChecks);
    // The target's own runs may come from workflows that no pull request starts.
    const onTarget = (target.tip?.contexts ?? [])
      .map(attemptOf)
      .filter(({ event }) => !event || (event !== "dynamic" && workflows.length === 0));
    const hasCi = byWorkflow || checksOf(onTarget, required, ignoreChecks).length > 0;
    return { checks, uncertainChecks: hasCi && checks.length === 0 ? ["the project's CI"] : [] };
  }

  async ofCommit(tip: CheckedCommit): Promise<Check[]> {
    return checksOf(latestAttempts(await this.#listed(tip)), [], this.connection.project.config.ignoreChecks);
  }

  async #listed({ commit, contexts }: CheckedCommit): Promise<CheckAttempt[]> {
    return contexts?.map(attemptOf) ?? this.#withoutChecksApi(commit);
  }

  /**
   * Once no job is pending, adds the workflow runs that no job accounts for. `awaited` is when another run was
   * triggered.
   */
  async #withRuns(commit: string, listed: CheckAttempt[], awaited: number | undefined): Promise<CheckAttempt[]> {
    const known = checksOf(latestAttempts(listed), [], this.connection.project.config.ignoreChecks);
    const key = JSON.stringify([commit, known, awaited]);
    if (known.some(({ state }) => state === "pending")) return latestAttempts(listed);
    const complete = this.#complete.get(key);
    if (complete) return complete;

    const all = await readRuns(this.connection, commit, this.home).catch(ignoreStatus(403, 404));
    const runs = all?.filter(({ foreign }) => !foreign) ?? [];
    const reports = latestAttempts(
      listed.filter((report) => !all?.some(({ id, foreign }) => foreign && id === runOf(report))),
    );
    const silent = runsWithoutJobs(runs, reports);
    if (all && awaited !== undefined && !runs.some(({ at }) => at >= awaited)) {
      silent.push({ origin: { kind: "required", name: ON_READY }, name: ON_READY, state: "pending" });
    }
    if (silent.length === 0 && known.length > 0) this.#complete.set(key, reports);
    return [...reports, ...silent];
  }

  async #workflowsIn(tree: string): Promise<Triggers[]> {
    const { client, repository } = this.connection;
    const folder = (await client.query(Workflows, { ...repository.at, tree })).repository?.object;
    return (folder?.__typename === "Tree" ? (folder.entries ?? []) : []).flatMap(({ name, object }) =>
      /\.ya?ml$/.test(name) && object?.__typename === "Blob" ? [readTriggers(object.text ?? "")] : [],
    );
  }

  /** A fine-grained token may read jobs and statuses, but no check runs. A refusal here must not pass for "no CI". */
  async #withoutChecksApi(commit: string): Promise<CheckAttempt[]> {
    const reports = await readStatuses(this.connection, commit);
    for (const run of await readRuns(this.connection, commit, this.home)) {
      if (!run.foreign) reports.push(...(await readJobs(this.connection, run)));
    }
    return reports;
  }
}
