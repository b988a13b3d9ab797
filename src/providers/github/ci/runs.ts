/** The facts about a commit's CI that only REST gives: workflow runs, and jobs and statuses for a restricted token. */
import type { Connection } from "../connect.ts";
import { sameName } from "../../shared/labels.ts";
import { type CheckAttempt, stateOf, type WorkflowRun } from "./checks.ts";

/** `home` is the repository that holds the commit's branch. */
export async function readRuns(
  { client, repository }: Connection,
  head_sha: string,
  home: string,
): Promise<WorkflowRun[]> {
  const runs = await client.pages(
    async (rest, page) =>
      (await rest("GET /repos/{owner}/{repo}/actions/runs", { ...repository.at, ...page, head_sha })).data
        .workflow_runs,
  );
  // A deleted fork is null, whatever Octokit's types say.
  const isForeign = (from: { full_name: string } | null): boolean =>
    ![home, repository.name].some((name) => sameName(name, from?.full_name ?? ""));
  return runs.map((run) => ({
    id: Number(run.id),
    attempt: run.run_attempt ?? 1,
    workflow: run.workflow_id,
    // A workflow that an organization requires has its ref after the path.
    path: run.path.replace(/@.*/, ""),
    name: run.name ?? "Workflow",
    event: run.event,
    branch: run.head_branch,
    conclusion: run.status === "completed" ? run.conclusion : null,
    url: run.html_url,
    at: Date.parse(run.created_at),
    foreign: isForeign(run.head_repository),
  }));
}

export async function readJobs({ client, repository }: Connection, run: WorkflowRun): Promise<CheckAttempt[]> {
  const at = { ...repository.at, run_id: run.id };
  const jobs = await client.pages(
    async (rest, page) =>
      (await rest("GET /repos/{owner}/{repo}/actions/runs/{run_id}/jobs", { ...at, ...page })).data.jobs,
  );
  return jobs.map(({ id, name, conclusion, html_url }) => ({
    origin: { kind: "check", id: Number(id), run: run.id },
    name,
    state: stateOf(conclusion),
    url: html_url ?? undefined,
    source: run.workflow,
    workflow: run.name,
    event: run.event,
    conclusion,
  }));
}

export async function readStatuses({ client, repository }: Connection, ref: string): Promise<CheckAttempt[]> {
  const statuses = await client.pages(
    async (rest, page) =>
      (await rest("GET /repos/{owner}/{repo}/commits/{ref}/status", { ...repository.at, ...page, ref })).data.statuses,
  );
  return statuses.map(({ node_id: id, context: name, state, target_url }) => ({
    origin: { kind: "status", id },
    name,
    state: stateOf(state),
    url: target_url ?? undefined,
  }));
}
