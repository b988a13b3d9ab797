/** The one entry to GitHub, from which runs and planning get their ports. Opening it writes nothing. */
import { LRUCache } from "lru-cache";
import type { Project } from "../../config/project.ts";
import { UserError } from "../../errors.ts";
import type { Refs } from "../../git/refs.ts";
import type { FeatureProposal, Source } from "../../model/ports/source.ts";
import type { Features, Tracker } from "../../model/prd.ts";
import type { TaskControl } from "../../model/task-control.ts";
import type { Commit } from "../../model/task.ts";
import { MINUTE } from "../../text/units.ts";
import { featureBranch } from "../../model/feature-branch.ts";
import { sameName } from "../shared/labels.ts";
import { IssueBacklog } from "./backlog/backlog.ts";
import { IssueControl } from "./backlog/issue-control.ts";
import { IssueCache } from "./backlog/issue-cache.ts";
import { IssueAssessor } from "./backlog/issue-to-task.ts";
import { describeScope, type IssueScope } from "./backlog/scope.ts";
import { IssueTracker } from "./backlog/tracker.ts";
import { TrustedIssues } from "./backlog/trusted-issues.ts";
import { isIssueNumber } from "../shared/issue-links.ts";
import { baseIn, missingBranch, readUpstreamBase } from "./base-branch.ts";
import { CheckReader } from "./ci/check-reader.ts";
import { GitHubCi } from "./ci/ci.ts";
import type { ClientOptions } from "./client/retry.ts";
import { connect, type Connection, requireIssues, requirePush } from "./connect.ts";
import { FeaturePulls } from "./feature/feature-pulls.ts";
import { featureOf, findFeature, readLabels } from "./feature/feature.ts";
import { proposalOfIssues, proposalOfLocalBranch } from "./feature/proposal.ts";
import { Copilot } from "./forge/copilot-review.ts";
import { PullForge } from "./forge/forge.ts";
import { findObstacles } from "./forge/obstacles.ts";
import { TargetHistory } from "./target/history.ts";

/** Without `write`, the token needs no right to push. */
export async function openGitHub(
  project: Project,
  options: ClientOptions,
  { write }: { write: boolean },
): Promise<GitHubProvider> {
  return new GitHubProvider(await connect(project, options, { write }));
}

export class GitHubProvider {
  /** The repository's refs, where runners keep their claims. */
  readonly refs: Refs;
  readonly #trusted: TrustedIssues;

  constructor(private readonly connection: Connection) {
    this.refs = connection.refs;
    this.#trusted = new TrustedIssues(connection);
  }

  /** The ports of a run, with issues as the backlog and pull requests as the forge. `label` is a feature's slug. */
  async source({ label: typed, issues }: { label?: string; issues?: number[] }): Promise<Source> {
    const { connection } = this;
    const { repository } = connection;
    this.#requireAccess();
    const label = typed === undefined ? undefined : await findFeature(connection, typed);
    const target = label === undefined ? baseIn(connection, repository) : featureBranch(label);
    const scope: IssueScope = { label, issues, requireLabel: await findRequiredLabel(connection), target };

    const { backlog, cache, checks } = await this.#openBacklog(scope);
    const history = new TargetHistory(connection, target, cache, checks);
    const isWholeFeature = label !== undefined && !issues;
    return {
      scope: describeScope(scope, repository.name),
      target,
      backlog,
      forge: new PullForge(connection, cache, history),
      ci: new GitHubCi(connection, history),
      bot: new Copilot(connection, cache),
      feature: label === undefined ? undefined : featureOf(connection, label),
      proposal: isWholeFeature ? proposalOfIssues(connection, label, this.#trusted) : undefined,
      linear: connection.write && (await onlyRebases(cache)),
      reserved: [],
    };
  }

  /** Throws if the rules would keep every task from merging into `target`, and warns of lesser obstacles. */
  async requireMergeable(target: string): Promise<void> {
    const obstacles = await findObstacles(this.connection, target);
    const stopping = obstacles.filter(({ stopsRun }) => stopsRun);
    if (stopping.length > 0) {
      throw new UserError(stopping.map(({ why }) => why).join("\n"), stopping.map(({ next }) => next).join("\n"));
    }
    for (const { why } of obstacles) this.connection.options.emit({ type: "notice", level: "warn", text: why });
  }

  async control(number: number): Promise<TaskControl> {
    const { connection } = this;
    this.#requireAccess();
    const target = baseIn(connection, connection.repository);
    const { backlog, cache } = await this.#openBacklog({ issues: [number], target });
    return new IssueControl(connection, backlog, cache, number);
  }

  /** The ports of the planning commands. */
  planning(): { tracker: Tracker; features: Features; refs: Refs } {
    this.#requireAccess();
    const tracker = new IssueTracker(this.connection, this.#trusted);
    return { tracker, features: new FeaturePulls(this.connection, tracker), refs: this.refs };
  }

  /** The pull request for a feature that was built from task files, on a local branch. */
  localFeatureProposal(feature: { label: string; outline: FeatureProposal["outline"] }): Promise<FeatureProposal> {
    return proposalOfLocalBranch(this.connection, feature);
  }

  async #openBacklog(scope: IssueScope): Promise<{ backlog: IssueBacklog; cache: IssueCache; checks: CheckReader }> {
    const { connection } = this;
    const checks = new CheckReader(connection);
    const cache = new IssueCache(connection, scope, new IssueAssessor(connection, scope, this.#trusted, checks));
    if (scope.issues) await requireExisting(connection, cache, scope.issues);

    const fetchMethod = async (): Promise<Commit> => (await readUpstreamBase(connection)).head;
    const base = new LRUCache<"base", Commit>({ max: 1, ttl: MINUTE, fetchMethod });
    async function startOfTarget(): Promise<Commit> {
      if (scope.label === undefined) throw missingBranch(connection.repository, scope.target);
      return base.forceFetch("base");
    }
    return { backlog: new IssueBacklog(connection, scope, cache, startOfTarget), cache, checks };
  }

  /** Checked before any write, since GitHub silently drops the labels that a token without push access sets. */
  #requireAccess(): void {
    requireIssues(this.connection);
    if (this.connection.write) requirePush(this.connection);
  }
}

async function requireExisting(
  { repository }: Connection,
  cache: IssueCache,
  numbers: readonly number[],
): Promise<void> {
  const found = await cache.refresh(numbers.filter(isIssueNumber));
  const missing = numbers.filter((number) => !found.get(number)).map((number) => `#${number}`);
  if (missing.length === 0) return;
  throw new UserError(
    `${repository.name} has no issue ${missing.join(", ")}.`,
    "`ralph status` lists the open issues.",
  );
}

/** Classic protection costs a read of the target. It can only rule out merge commits, so it is read only for those. */
async function onlyRebases(cache: IssueCache): Promise<boolean> {
  if ((await cache.rules()).method === "merge") await cache.refresh([]);
  return (await cache.rules()).method === "rebase";
}

/** `require_label` as the repository spells it. A missing label only warns, as `--watch` may start before it. */
async function findRequiredLabel(connection: Connection): Promise<string | undefined> {
  const { requireLabel } = connection.project.config;
  if (!requireLabel) return undefined;
  const label = (await readLabels(connection)).find((name) => sameName(name, requireLabel));
  if (label) return label;
  const text = `require_label is "${requireLabel}", and ${connection.repository.name} has no such label, so no issue is in scope.`;
  connection.options.emit({ type: "notice", level: "warn", text });
  return requireLabel;
}
