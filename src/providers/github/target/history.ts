import { LRUCache } from "lru-cache";
import { loadingCache } from "../../../cache.ts";
import { CHECKS_GRACE } from "../../../model/policy.ts";
import type { TargetCommit, TaskMerge } from "../../../model/target.ts";
import type { Commit } from "../../../model/task.ts";
import { MINUTE } from "../../../text/units.ts";
import type { IssueCache } from "../backlog/issue-cache.ts";
import type { CheckReader } from "../ci/check-reader.ts";
import { attemptOf, type CheckAttempt, isRelevant, runOf, type WorkflowRun } from "../ci/checks.ts";
import { readRuns } from "../ci/runs.ts";
import { ignoreStatus } from "../client/faults.ts";
import type { Connection } from "../connect.ts";
import type { CheckedCommit } from "../read/types.ts";
import { pushReports, type Reports, targetChecks } from "./push-checks.ts";
import {
  type CommitDetails,
  hasTaskTrailer,
  type LoggedCommit,
  LONGEST_REBASE,
  readDetails,
  readLog,
} from "./commits.ts";
import { describePushes, type Push } from "./pushes.ts";

/** How many of the target's latest commits are followed. */
const FOLLOWED = 20;
/** A failed check is read again after this long, as a person may re-run it. That costs more without the Checks API. */
const FAILURE_TTL = { withChecksApi: MINUTE, without: 10 * MINUTE };

type CachedCommit = CommitDetails & Reports & { expiresAt: number };

/** Reads the target's latest commits, with their checks and the tasks that they merged. */
export class TargetHistory {
  readonly #logs = loadingCache(2, (head) => readLog(this.connection, head, FOLLOWED + LONGEST_REBASE));
  readonly #commits = new LRUCache<Commit, CachedCommit>({ max: 4 * FOLLOWED });
  readonly #runs = new LRUCache<string, WorkflowRun[]>({ max: 4 * FOLLOWED });
  /** When each commit became the head, or had a check re-run. Further checks may appear for a while after that. */
  readonly #ciStartedAt = new LRUCache<Commit, number>({ max: 4 * FOLLOWED });
  readonly #ownMerges = new LRUCache<Commit, TaskMerge>({ max: FOLLOWED });
  /** The commits on which CI had yet to start or to end when they were last read. */
  #awaited = new Set<Commit>();
  readonly #openedAt: number;
  #hasChecks?: boolean;

  constructor(
    private readonly connection: Connection,
    private readonly branch: string,
    private readonly cache: IssueCache,
    private readonly checkReader: CheckReader,
  ) {
    this.#openedAt = connection.options.clock.wallTime();
  }

  async follow(): Promise<TargetCommit[]> {
    const { tip } = this.cache.target;
    if (!tip || !(await this.#mayHaveChecks(tip))) return [];
    if (!this.#ciStartedAt.has(tip.commit)) this.#ciStartedAt.set(tip.commit, this.connection.options.clock.now());
    const log = await this.#logs.forceFetch(tip.commit);
    await this.#read(log);

    const pushes: Push[] = [];
    // After a merge, the walk goes on at the commit before it, so that the commits of one rebase count as one push.
    for (let at = log[0]; at && log.indexOf(at) < FOLLOWED;) {
      const cached = this.#commits.get(at.commit);
      if (!cached) break;
      const parent = cached.merge?.before ?? at.parent;
      pushes.push({ ...at, ...cached, parent });
      at = log.find(({ commit }) => commit === parent);
    }
    const { connection, checkReader, branch } = this;
    const context = { connection, workflows: checkReader.workflows, branch, openedAt: this.#openedAt };
    const commits = await describePushes(context, pushes);
    this.#awaited = new Set(commits.filter((commit) => this.#isAwaited(commit)).map(({ commit }) => commit));
    const hasChecks = commits.some(({ checks, uncertainChecks }) => checks.length + uncertainChecks.length > 0);
    this.#hasChecks ||= hasChecks;
    return hasChecks ? commits : [];
  }

  /** Records Ralph's own merge. GitHub is slow to tie a commit to its pull request, and it would look like a person's. */
  expectMerge(merge: TaskMerge): void {
    this.#ownMerges.set(merge.commit, merge);
    this.#ciStartedAt.set(merge.commit, this.connection.options.clock.now());
  }

  /** The checks with these ids are being re-run, so what was read of their commits is out of date. */
  expectReruns(ids: readonly string[]): void {
    for (const [commit, cached] of this.#commits.entries()) {
      if (!targetChecks(cached, []).some(({ id }) => ids.includes(id))) continue;
      cached.expiresAt = 0;
      this.#ciStartedAt.set(commit, this.connection.options.clock.now());
    }
  }

  async mergesSince(commit: Commit): Promise<TaskMerge[]> {
    const { git, refs } = this.connection;
    const head = this.cache.target.tip?.commit;
    if (!head) return [];
    await refs.fetch([head]);
    const { exitCode, stdout } = await git.attempt(["rev-list", "--first-parent", "--count", head, `^${commit}`]);
    const position = Number(stdout);
    const log = exitCode === 0 ? await readLog(this.connection, head, position + 1 + LONGEST_REBASE) : [];
    if (log[position]?.commit !== commit) return [];
    const details = await readDetails(this.connection, this.branch, log, [...log.keys()].slice(0, position + 1));
    return [...details.values()].flatMap(({ merge }) => merge ?? []);
  }

  /** Decides without a request, so that a project with no checks on its target pays nothing for following it. */
  async #mayHaveChecks({ commit, contexts }: CheckedCommit): Promise<boolean> {
    const isFirstLook = this.#hasChecks === undefined;
    this.#hasChecks ??= false;
    const listed = pushReports({ attempts: contexts?.map(attemptOf) ?? [] }, this.branch).attempts;
    const { ignoreChecks } = this.connection.project.config;
    if (this.#hasChecks || !contexts || listed.some((attempt) => isRelevant(attempt, ignoreChecks))) return true;
    await this.connection.refs.fetch([commit]);
    if ((await this.checkReader.workflows.onPush(commit, this.branch)).length > 0) return true;
    // A run that died just after a merge leaves a head on which another service has yet to report.
    const [head] = isFirstLook ? await this.#logs.forceFetch(commit) : [];
    return head !== undefined && hasTaskTrailer(head.message) && this.#openedAt - head.committedAt < CHECKS_GRACE;
  }

  /** CI can sit in a queue for a long time, so silence on Ralph's merge is taken as final only after `checks_timeout`. */
  #isAwaited({ commit, merge, checks, uncertainChecks, exempt }: TargetCommit): boolean {
    if (checks.some(({ state }) => state === "pending")) return true;
    const { project, options } = this.connection;
    const isSilent = uncertainChecks.length > 0 || (checks.length === 0 && !exempt);
    const waitedMs = options.clock.now() - (this.#ciStartedAt.get(commit) ?? -Infinity);
    return merge !== undefined && isSilent && waitedMs < project.config.checksTimeout;
  }

  /** Reads the commits whose checks may have changed. */
  async #read(log: readonly LoggedCommit[]): Promise<void> {
    const now = this.connection.options.clock.now();
    const isStale = ({ commit }: LoggedCommit): boolean =>
      this.#awaited.has(commit) || (this.#commits.get(commit)?.expiresAt ?? 0) <= now;
    const stale = log.slice(0, FOLLOWED).flatMap((commit, position) => (isStale(commit) ? position : []));
    const read = await readDetails(this.connection, this.branch, log, stale);
    let followsFailure = false;
    for (const details of read.values()) {
      const { commit, contexts } = details;
      const listed = await this.checkReader.attemptsOn(details);
      const isRecent = now - (this.#ciStartedAt.get(commit) ?? -Infinity) < CHECKS_GRACE;
      const states = pushReports({ attempts: listed }, this.branch).attempts.map(({ state }) => state);
      const isGreen = states.every((state) => state === "passed");
      // Workflow runs cost a request. Only they show a re-run, and a run that is queued or was cancelled in the queue.
      const mayGetRuns = isRecent || this.#awaited.has(commit);
      const runs =
        mayGetRuns || !isGreen || followsFailure ? await this.#runsOn(commit, listed, mayGetRuns) : undefined;
      followsFailure = states.includes("failed") || (followsFailure && states.length === 0);
      const reports = pushReports({ attempts: listed, runs }, this.branch);
      const checks = targetChecks(reports, []).map(({ state }) => state);
      const ttl = checks.every((state) => state === "passed")
        ? Infinity
        : FAILURE_TTL[contexts ? "withChecksApi" : "without"];
      const expiresAt = isRecent || checks.includes("pending") ? 0 : now + ttl;
      const own = this.#ownMerges.get(commit);
      const merge = own && { merge: details.merge ?? own, byRalph: true };
      this.#commits.set(commit, { ...details, ...merge, ...reports, expiresAt });
    }
  }

  async #runsOn(commit: Commit, listed: CheckAttempt[], mayGetRuns: boolean): Promise<WorkflowRun[] | undefined> {
    const { connection } = this;
    if (!listed.some(runOf) && (await this.checkReader.workflows.onPush(commit, this.branch)).length === 0) return [];
    const key = JSON.stringify([commit, listed]);
    const runs =
      this.#runs.get(key) ??
      (await readRuns(connection, commit, connection.repository.name).catch(ignoreStatus(403, 404)));
    // The list can be cached under its jobs while one is pending, since a run cannot change unless a job does too.
    const isFinal = !mayGetRuns && runs?.every(({ conclusion }) => conclusion !== null);
    if (isFinal || listed.some((job) => job.state === "pending" && runOf(job))) this.#runs.set(key, runs);
    return runs;
  }
}
