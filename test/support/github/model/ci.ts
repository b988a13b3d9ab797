import type { Repository } from "./repository.ts";
import { Refusal } from "./site.ts";

export type Result = "success" | "pending" | "cancelled" | "skipped" | "action_required" | { failure: string };

/** Decides a job's result for a commit. A failure carries the job's log. */
export type Job = (run: {
  attempt: number;
  commit: string;
  title?: string;
  read: (path: string) => string | undefined;
}) => Result;

/** One attempt at a job. Its id is that of the Actions job and of the check run. */
export class CheckRun {
  readonly id: number;
  readonly startedAt: string;

  constructor(
    readonly workflow: WorkflowRun,
    readonly name: string,
    public result: Result,
  ) {
    this.id = workflow.repo.site.register(this);
    this.startedAt = workflow.repo.site.now();
  }

  get conclusion() {
    if (this.result === "pending") return undefined;
    return typeof this.result === "string" ? this.result : "failure";
  }

  get log() {
    const text =
      typeof this.result === "string" ? "" : `${this.result.failure}\n##[error]Process completed with exit code 1.`;
    return `##[group]Run ${this.name}\n##[endgroup]\n${text}`.replace(
      /^/gm,
      `${this.startedAt.slice(0, -1)}.0000000Z `,
    );
  }

  get url() {
    return `${this.workflow.url}/job/${this.id}`;
  }
}

export class WorkflowRun {
  readonly id: number;
  /** Earlier attempts stay listed. */
  readonly runs: CheckRun[] = [];
  readonly createdAt: string;
  /** The pull request's title when the run started. A re-run gets the same event, and so the same title. */
  readonly title?: string;
  attempt = 0;

  /** `from` is the fork whose pull request started it. */
  constructor(
    readonly repo: Repository,
    readonly commit: string,
    readonly from = repo,
    /** The workflow's file name without `.yml`. */
    readonly file = "ci",
    /** Set for a run that a push to this branch started. */
    readonly branch?: string,
    title?: string,
  ) {
    this.title = title;
    this.id = repo.site.register(this);
    this.createdAt = repo.site.now();
    this.#run(Object.keys(this.#jobs));
  }

  get #jobs() {
    const { jobs, jobsOnPush } = this.repo.ci;
    return this.branch ? { ...jobs, ...jobsOnPush } : jobs;
  }

  get definition() {
    const id = [...new Set(["ci", ...this.repo.ci.workflows.map(({ file }) => file)])].indexOf(this.file) + 1;
    return { id, name: this.file === "ci" ? "CI" : this.file, path: `.github/workflows/${this.file}.yml` };
  }

  get event() {
    return this.branch ? "push" : "pull_request";
  }

  get url() {
    return `${this.repo.url}/actions/runs/${this.id}`;
  }

  get latest() {
    return [...new Map(this.runs.map((run) => [run.name, run])).values()];
  }

  get conclusion() {
    const all = this.latest.map((run) => run.conclusion);
    if (all.includes(undefined)) return undefined;
    return all.find((conclusion) => conclusion !== "success" && conclusion !== "skipped") ?? "success";
  }

  rerun(runs = this.latest.filter((run) => run.conclusion !== "success")) {
    if (!this.conclusion) throw new Refusal(403, "This workflow is already running");
    this.#run(runs.map((run) => run.name));
  }

  #run(names: string[]) {
    const { repo, commit } = this;
    const run = { attempt: ++this.attempt, commit, title: this.title, read: (path: string) => repo.read(path, commit) };
    for (const name of names) this.runs.push(new CheckRun(this, name, this.#jobs[name]!(run)));
  }
}

export type Status = { context: string; state: "SUCCESS" | "PENDING" | "FAILURE" | "ERROR"; description?: string };

export type Reported = Status & { id: number; commit: string };

/** A repository's one workflow, and the commit statuses that other systems report. */
export class Ci {
  readonly workflows: WorkflowRun[] = [];
  /** The paths of workflow files that a maintainer has turned off. */
  readonly disabled = new Set<string>();
  /** False where Actions is turned off for the whole repository. */
  enabled = true;
  readonly #statuses: Reported[] = [];

  constructor(
    readonly repo: Repository,
    readonly jobs: Record<string, Job>,
    readonly jobsOnPush: Record<string, Job> = {},
  ) {}

  get exists() {
    return Object.keys(this.jobs).length > 0;
  }

  start(commit: string, title?: string) {
    if (this.exists && this.workflowsOn(commit).length === 0) this.startAgain(commit, undefined, undefined, title);
  }

  /** An edit of the title or the description starts the workflow only if that asks for the event. */
  startOnEdit(commit: string, title: string) {
    const wanted = this.repo.read(".github/workflows/ci.yml", commit)?.includes("edited");
    if (this.exists && wanted) this.startAgain(commit, undefined, undefined, title);
  }

  startOnPush(branch: string) {
    const commit = this.repo.head(branch);
    if (!commit || Object.keys({ ...this.jobs, ...this.jobsOnPush }).length === 0) return;
    if (this.workflowsOn(commit).some((run) => run.branch === branch)) return;
    this.workflows.push(new WorkflowRun(this.repo, commit, this.repo, "ci", branch));
  }

  /** As a further event does, or a fork's pull request with the same commit. */
  startAgain(commit: string, from?: Repository, file?: string, title?: string) {
    this.workflows.push(new WorkflowRun(this.repo, commit, from, file, undefined, title));
  }

  workflowsOn(commit: string) {
    return this.workflows.filter((workflow) => workflow.commit === commit);
  }

  report(commit: string, status: Status) {
    const reported = { ...status, commit, id: 0 };
    reported.id = this.repo.site.register(reported);
    this.#statuses.push(reported);
  }

  /** A workflow that waits for approval has none. */
  runsOn(commit: string) {
    return this.workflowsOn(commit).flatMap(({ conclusion, runs }) => (conclusion === "action_required" ? [] : runs));
  }

  statusesOn(commit: string) {
    const statuses = this.#statuses.filter((status) => status.commit === commit);
    return [...new Map(statuses.map((status) => [status.context, status])).values()];
  }

  /** The latest state under each name, in both systems. */
  statesOn(commit: string) {
    const stateOf = ({ conclusion }: CheckRun) =>
      !conclusion ? "PENDING" : ["success", "skipped"].includes(conclusion) ? "SUCCESS" : "FAILURE";
    return new Map<string, Status["state"]>([
      ...this.runsOn(commit).map((run) => [run.name, stateOf(run)] as const),
      ...this.statusesOn(commit).map((status) => [status.context, status.state] as const),
    ]);
  }
}
