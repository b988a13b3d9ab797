import { LRUCache } from "lru-cache";
import { Memo } from "../../git/memo.ts";
import type { Change, Check } from "../../loop/task.ts";
import { unless } from "../client/faults.ts";
import type { Connection } from "../connect.ts";
import { Workflows } from "../graphql/operations.ts";
import type { Pull, Target, Tip } from "../read/shapes.ts";
import { checksOf, newest, type Report, reportOf, silentRuns, stateOf, type WorkflowRun } from "./checks.ts";
import { readTriggers, startsFor, type Triggers } from "./workflows.ts";

const UNREADABLE = "a check that this token cannot read";

/** Finds out what CI says of a commit, and whether it has yet to speak. */
export class CheckWatch {
  readonly #connection: Connection;
  readonly #triggers = new Memo<Triggers[]>(4);
  /** Sets of reports behind which every workflow run had passed. */
  readonly #complete = new LRUCache<string, true>({ max: 200, ttl: 5000 });

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async on(
    pull: Pull,
    tip: Tip,
    target: Target,
    required: readonly string[],
  ): Promise<Pick<Change, "checks" | "expectsChecks">> {
    const workflows = target.workflows ? await this.#workflowsIn(target.workflows) : [];
    const byWorkflow = workflows.some((triggers) => startsFor(triggers, pull.headRefName, pull.baseRefName));
    const reports = await this.#reports(tip, workflows.length > 0);
    const { ignoreChecks } = this.#connection.project.config;
    // Without the Checks API, other Apps' checks never show. GitHub's merge state tells that one has not passed.
    const unseen = pull.mergeStateStatus === "UNSTABLE" && reports.every(({ state }) => state === "passed");
    const checks = checksOf(reports, tip.contexts ? required : unseen ? [UNREADABLE] : [], ignoreChecks);
    // The target's own runs may come from workflows that no pull request starts.
    const onTarget = (target.tip?.contexts ?? [])
      .map(reportOf)
      .filter(({ event }) => !event || (event !== "dynamic" && workflows.length === 0));
    return { checks, expectsChecks: byWorkflow || checksOf(onTarget, required, ignoreChecks).length > 0 };
  }

  async checks(tip: Tip): Promise<Check[]> {
    return checksOf(await this.#reports(tip, false), [], this.#connection.project.config.ignoreChecks);
  }

  async #reports({ commit, contexts }: Tip, hasWorkflows: boolean): Promise<Report[]> {
    const { ignoreChecks } = this.#connection.project.config;
    const reports = newest(contexts?.map(reportOf) ?? (await this.#withoutChecksApi(commit)));
    const known = checksOf(reports, [], ignoreChecks);
    const key = JSON.stringify([commit, known]);
    if (hasWorkflows && known.every(({ state }) => state !== "pending") && !this.#complete.has(key)) {
      const silent = silentRuns(await this.#runs(commit), reports);
      if (silent.length === 0 && known.length > 0) this.#complete.set(key, true);
      reports.push(...silent);
    }
    return reports;
  }

  #workflowsIn(tree: string): Promise<Triggers[]> {
    const { client, repository } = this.#connection;
    return this.#triggers.get(tree, async () => {
      const folder = (await client.query(Workflows, { ...repository.at, tree })).repository?.object;
      return (folder?.__typename === "Tree" ? (folder.entries ?? []) : []).flatMap(({ name, object }) =>
        /\.ya?ml$/.test(name) && object?.__typename === "Blob" ? [readTriggers(object.text ?? "")] : [],
      );
    });
  }

  async #runs(commit: string): Promise<WorkflowRun[]> {
    return (await this.#allRuns(commit).catch(unless(403, 404))) ?? [];
  }

  async #allRuns(head_sha: string): Promise<WorkflowRun[]> {
    const { client, repository } = this.#connection;
    const runs = await client.pages(
      async (rest, page) =>
        (await rest("GET /repos/{owner}/{repo}/actions/runs", { ...repository.at, ...page, head_sha })).data
          .workflow_runs,
    );
    return runs.map(({ id, run_attempt: attempt = 1, name, event, status, conclusion, html_url: url }) => ({
      id: Number(id),
      attempt,
      name: name ?? "Workflow",
      event,
      conclusion: status === "completed" ? conclusion : null,
      url,
    }));
  }

  /** A fine-grained token may read jobs and statuses, but no check runs. A refusal here must not pass for "no CI". */
  async #withoutChecksApi(ref: string): Promise<Report[]> {
    const { client, repository } = this.#connection;
    const statuses = await client.pages(
      async (rest, page) =>
        (await rest("GET /repos/{owner}/{repo}/commits/{ref}/status", { ...repository.at, ...page, ref })).data
          .statuses,
    );
    const reports = statuses.map(({ node_id: id, context: name, state, target_url }): Report => ({
      origin: { kind: "status", id },
      name,
      state: stateOf(state),
      url: target_url ?? undefined,
    }));
    for (const { id: run, name: workflow, event } of await this.#allRuns(ref)) {
      const jobs = await client.pages(
        async (rest, page) =>
          (
            await rest("GET /repos/{owner}/{repo}/actions/runs/{run_id}/jobs", {
              ...repository.at,
              ...page,
              run_id: run,
            })
          ).data.jobs,
      );
      for (const { id, name, conclusion, html_url } of jobs) {
        reports.push({
          origin: { kind: "check", id: Number(id), run },
          name,
          state: stateOf(conclusion),
          url: html_url ?? undefined,
          workflow,
          event,
        });
      }
    }
    return reports;
  }
}
