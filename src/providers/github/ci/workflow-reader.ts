import { LRUCache } from "lru-cache";
import { loadingCache } from "../../../cache.ts";
import { readCommit } from "../../../git/commits.ts";
import { GitRepository } from "../../../git/repository.ts";
import type { Commit } from "../../../model/task.ts";
import { MINUTE } from "../../../text/units.ts";
import { readPullMarker } from "../../shared/markers.ts";
import { ignoreStatus } from "../client/faults.ts";
import type { Connection } from "../connect.ts";
import type { Pull } from "../read/types.ts";
import { parseWorkflow, type Workflow } from "./workflow-file.ts";
import { type ExpectedRun, expectedOnPush, expectedRuns, watchesBranch } from "./workflow-triggers.ts";

/** A line of `git ls-tree` for a workflow file. GitHub ignores files in folders below `.github/workflows`. */
const WORKFLOW_FILE = /^\d+ blob (\w+\t.+\.ya?ml)$/s;

interface Push {
  commit: Commit;
  parent?: Commit;
  message: string;
}

/** Reads workflows from git, and asks GitHub which of them are turned on. */
export class WorkflowReader {
  readonly #objects: GitRepository;
  readonly #byCommit = loadingCache(200, (commit) => this.#workflowsIn(commit));
  readonly #byBlob = loadingCache(500, (entry) => this.#parseBlob(entry));
  readonly #isEnabled = new LRUCache<"all", (path: string) => boolean>({
    max: 1,
    ttl: 5 * MINUTE,
    fetchMethod: () => this.#readEnabled(),
  });

  constructor(private readonly connection: Connection) {
    this.#objects = new GitRepository(connection.git);
  }

  /** The workflows of a pull request and its target, and the runs that their triggers call for. */
  async read(pull: Pull, target: Commit): Promise<{ workflows: Workflow[]; expected: ExpectedRun[] }> {
    const head = pull.headRefOid;
    await this.connection.refs.fetch([head, target]);
    const [onHead, onTarget] = await Promise.all([this.#byCommit.forceFetch(head), this.#byCommit.forceFetch(target)]);
    const workflows = [...onHead, ...onTarget];
    if (workflows.length === 0) return { workflows, expected: [] };

    const { message, parents } = await readCommit(this.connection.git, head);
    const openedWith = readPullMarker(pull.body)?.head;
    const expected = expectedRuns(onHead, onTarget, {
      branch: pull.headRefName,
      base: pull.baseRefName,
      paths: await this.#objects.changedPaths(target, head),
      lastCommitPaths: await this.#objects.changedPaths(parents[0] ?? head, head),
      message,
      openedWithHead: openedWith === undefined ? "maybe" : openedWith === head ? "yes" : "no",
      wasMarkedReady: pull.readyAt !== undefined,
    });
    return { workflows, expected };
  }

  /** The workflows in a fetched commit that watch the branch. */
  async onPush(commit: Commit, branch: string): Promise<Workflow[]> {
    return (await this.#byCommit.forceFetch(commit)).filter(({ on }) => watchesBranch(on.push, branch));
  }

  /** The runs that moving the branch from `parent` to `commit` calls for. */
  async expectedOnPush({ commit, parent = commit, message }: Push, branch: string): Promise<ExpectedRun[]> {
    return expectedOnPush(await this.onPush(commit, branch), await this.#objects.changedPaths(parent, commit), message);
  }

  /** Whether workflows watch the branch, and their path filters keep all of them from running on this push. */
  async filtersOut(push: Push, branch: string): Promise<boolean> {
    if ((await this.onPush(push.commit, branch)).length === 0) return false;
    return (await this.expectedOnPush({ ...push, message: "" }, branch)).length === 0;
  }

  /** Leaves out the runs of workflows that are turned off. It asks GitHub only if there is a run. */
  async onlyEnabled<Run extends { workflow: Workflow }>(runs: Run[]): Promise<Run[]> {
    if (runs.length === 0) return runs;
    const isEnabled = await this.#isEnabled.forceFetch("all");
    return runs.filter(({ workflow }) => isEnabled(workflow.path));
  }

  async #workflowsIn(commit: Commit): Promise<Workflow[]> {
    const listing = await this.connection.git.run(["ls-tree", "-z", "--full-tree", commit, ".github/workflows/"]);
    const workflows: Workflow[] = [];
    for (const entry of listing.split("\0").flatMap((line) => WORKFLOW_FILE.exec(line)?.[1] ?? [])) {
      workflows.push(...(await this.#byBlob.forceFetch(entry)));
    }
    return workflows;
  }

  async #parseBlob(entry: string): Promise<Workflow[]> {
    const [blob = "", path = ""] = entry.split("\t");
    const workflow = parseWorkflow(path, await this.connection.git.run(["cat-file", "blob", blob]));
    return workflow ? [workflow] : [];
  }

  /** Where the token may not ask, every workflow counts as enabled. */
  async #readEnabled(): Promise<(path: string) => boolean> {
    const { client, repository } = this.connection;
    const { at, fork } = repository;
    const listed = await client
      .pages(
        async (rest, page) =>
          (await rest("GET /repos/{owner}/{repo}/actions/workflows", { ...at, ...page })).data.workflows,
      )
      .catch(ignoreStatus(403, 404));
    // A fork lists no workflows until its owner has turned Actions on.
    if (fork && listed?.length === 0) return () => false;
    const actions = await client.get("GET /repos/{owner}/{repo}/actions/permissions", at).catch(ignoreStatus(403, 404));
    if (actions?.data.enabled === false) return () => false;
    return (path) => !listed?.some((workflow) => workflow.path === path && workflow.state.startsWith("disabled"));
  }
}
