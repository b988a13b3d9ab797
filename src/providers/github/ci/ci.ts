import { UserError } from "../../../errors.ts";
import type { CheckFailure, Ci } from "../../../model/ports/source.ts";
import type { TargetCommit } from "../../../model/target.ts";
import type { Check } from "../../../model/task.ts";
import { bound } from "../../../text/bound.ts";
import { isRefusal, ignoreStatus } from "../client/faults.ts";
import type { Connection } from "../connect.ts";
import { StatusText } from "../graphql/operations.ts";
import { originOf } from "./checks.ts";
import { distinctErrors, sampleOf } from "./distinct-errors.ts";
import { excerpt, tailOf } from "./job-log.ts";
import type { TargetHistory } from "../target/history.ts";

const NEVER_STARTED = /^The job was not (started|acquired)/m;
/** When more workflow runs than this fail, the cause is no flaky test, and re-running each would cost a write. */
const MAX_RERUNS = 10;
const LOG_TRIES = 3;
const PART_LIMIT = 4000;
/** Logs expire, and some tokens may not read them. */
const unlessUnreadable = ignoreStatus(403, 404, 410);

export class GitHubCi implements Ci {
  constructor(
    private readonly connection: Connection,
    private readonly history: TargetHistory,
  ) {}

  async rerun(failed: readonly Check[]): Promise<boolean> {
    const runs = new Set(failed.map(originOf).flatMap((origin) => ("run" in origin && origin.run) || []));
    if (runs.size > MAX_RERUNS) return false;
    const started = await Promise.all([...runs].map((run) => this.#rerun(run)));
    this.history.expectReruns(failed.map(({ id }) => id));
    return started.includes(true);
  }

  async explain(failed: readonly Check[]): Promise<CheckFailure[]> {
    const read = sampleOf(failed).map(async (check) => ({ check, text: await this.#errorOf(check) }));
    return distinctErrors(failed, await Promise.all(read));
  }

  followTarget(): Promise<TargetCommit[]> {
    return this.history.follow();
  }

  async #errorOf(failed: Check): Promise<string> {
    const origin = originOf(failed);
    const parts: (string | undefined)[] = [];
    if (origin.kind === "status") parts.push(await this.#description(origin.id));
    if (origin.kind === "run") parts.push("The workflow failed without a failing job. Its file may be invalid.");
    if (origin.kind === "check") {
      const annotations = await this.#annotations(origin.id);
      if (NEVER_STARTED.test(annotations)) {
        throw new UserError(`CI cannot run: ${annotations}`, `Fix that, then re-run ${failed.url ?? failed.name}.`);
      }
      parts.push(annotations, await (origin.run ? this.#log(origin.id) : this.#summary(origin.id)));
    }
    return this.connection.project.secrets.redact(parts.filter(Boolean).join("\n\n"));
  }

  async #rerun(run_id: number): Promise<boolean> {
    const { client, repository } = this.connection;
    const run = { ...repository.at, run_id };
    try {
      await client.send("POST /repos/{owner}/{repo}/actions/runs/{run_id}/rerun-failed-jobs", run);
      return true;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      // The run is already going again if an earlier request went through and its reply was lost.
      return /already running/i.test(error.reason);
    }
  }

  async #description(id: string): Promise<string | undefined> {
    const node = (await this.connection.client.query(StatusText, { id }).catch(unlessUnreadable))?.node;
    return (node?.__typename === "StatusContext" && node.description) || undefined;
  }

  /** Reads only the first page of annotations, which is already more than a prompt has room for. */
  async #annotations(check_run_id: number): Promise<string> {
    const { client, repository } = this.connection;
    const page = { ...repository.at, check_run_id, per_page: 100 };
    const reply = await client
      .get("GET /repos/{owner}/{repo}/check-runs/{check_run_id}/annotations", page)
      .catch(unlessUnreadable);
    const lines = (reply?.data ?? [])
      .filter(({ annotation_level }) => annotation_level === "failure")
      .map(({ path, start_line, message }) => (path === ".github" ? message : `${path}:${start_line}: ${message}`));
    return bound(lines.join("\n"), PART_LIMIT);
  }

  async #summary(check_run_id: number): Promise<string> {
    const { client, repository } = this.connection;
    const reply = await client
      .get("GET /repos/{owner}/{repo}/check-runs/{check_run_id}", { ...repository.at, check_run_id })
      .catch(unlessUnreadable);
    const { title, summary, text } = reply?.data.output ?? {};
    return bound([title, summary, text].filter(Boolean).join("\n"), PART_LIMIT);
  }

  async #log(job_id: number): Promise<string> {
    const { client, repository } = this.connection;
    const job = { ...repository.at, job_id, request: { parseSuccessResponseBody: false } };
    let tries = 0;
    const log = await client
      .read(async ({ rest }) => {
        // Logs come from another host, which a firewall may block while GitHub itself answers.
        if (++tries > LOG_TRIES) return undefined;
        const { data } = await rest("GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs", job);
        return tailOf(data as ReadableStream<Uint8Array<ArrayBuffer>>);
      })
      .catch(unlessUnreadable);
    return log === undefined ? "Its log cannot be read." : excerpt(log);
  }
}
