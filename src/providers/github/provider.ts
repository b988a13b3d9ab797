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
import { Briefs } from "./backlog/briefs.ts";
import { LinkedIssues } from "./backlog/linked-issues.ts";
import { IssueControl } from "./backlog/issue-control.ts";
import { IssueCache } from "./backlog/issue-cache.ts";
import { IssueAssessor } from "./backlog/issue-to-task.ts";
import { describeScope, type IssueScope } from "./backlog/scope.ts";
import { IssueTracker } from "./backlog/tracker.ts";
import { TrustedIssues } from "./backlog/trusted-issues.ts";
import { isIssueNumber } from "../shared/issue-links.ts";
import { CheckReader } from "./ci/check-reader.ts";
import { GitHubCi } from "./ci/ci.ts";
import type { ClientOptions } from "./client/retry.ts";
import { connect, type Connection, requireIssues, requirePush } from "./connect.ts";
import { FeaturePulls } from "./feature/feature-pulls.ts";
import { baseIn, featureOf, findFeature, missingBranch, readBase, readLabels } from "./feature/feature.ts";
import { proposalOfIssues, proposalOfLocalBranch } from "./feature/proposal.ts";
import { Copilot } from "./forge/copilot-review.ts";
import { PullForge } from "./forge/forge.ts";
import { findObstacles } from "./forge/obstacles.ts";
import { TargetHistory } from "./target/history.ts";
import { Maintainers } from "./trust/maintainers.ts";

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
  readonly #maintainers: Maintainers;
  readonly #trusted: TrustedIssues;
  readonly #briefs: Briefs;

  constructor(private readonly connection: Connection) {
    this.refs = connection.refs;
    this.#maintainers = new Maintainers(connection, { write: connection.write });
    this.#trusted = new TrustedIssues(connection, this.#maintainers);
    this.#briefs = new Briefs(connection, new LinkedIssues(connection, this.#maintainers));
  }

  /** The ports of a run, with issues as the backlog and pull requests as the forge. `label` is a feature's slug. */
  async source({ label: typed, issues }: { label?: string; issues?: number[] }): Promise<Source> {
    const { connection } = this;
    const { repository } = connection;
    this.#requireAccess();
    const label = typed === undefined ? undefined : await findFeature(connection, typed);
    const target = label === undefined ? baseIn(connection, repository) : featureBranch(label);
    const scope: IssueScope = { label, issues, requireLabel: await findRequiredLabel(connection), target };

    const checks = new CheckReader(connection);
    const cache = this.#cacheOf(scope, checks);
    if (issues) await requireExisting(connection, cache, issues);

    const fetchMethod = async (): Promise<Commit> => (await readBase(connection)).head;
    const base = new LRUCache<"base", Commit>({ max: 1, ttl: MINUTE, fetchMethod });
    async function startOfTarget(): Promise<Commit> {
      if (label === undefined) throw missingBranch(repository, target);
      return base.forceFetch("base");
    }

    const history = new TargetHistory(connection, { branch: target, maintainers: this.#maintainers }, cache, checks);
    const isWholeFeature = label !== undefined && !issues;
    return {
      scope: describeScope(scope, repository.name),
      target,
      backlog: new IssueBacklog(connection, scope, cache, this.#briefs, startOfTarget),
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
    const scope: IssueScope = { issues: [number], target: baseIn(connection, connection.repository) };
    const cache = this.#cacheOf(scope, new CheckReader(connection));
    await requireExisting(connection, cache, [number]);
    const backlog = new IssueBacklog(connection, scope, cache, this.#briefs, () => {
      throw missingBranch(connection.repository, scope.target);
    });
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

  #cacheOf(scope: IssueScope, checks: CheckReader): IssueCache {
    const assessor = new IssueAssessor(this.connection, scope, this.#maintainers, this.#trusted, checks);
    return new IssueCache(this.connection, scope, assessor);
  }

  /** Checked before any write, since GitHub silently drops the labels that a token without push access sets. */
  #requireAccess(): void {
    requireIssues(this.connection);
    if (this.connection.write) requirePush(this.connection);
  }
}

async function requireExisting({ repository }: Connection, cache: IssueCache, numbers: number[]): Promise<void> {
  const found = await cache.refresh(numbers.filter(isIssueNumber));
  const missing = numbers.filter((number) => !found.get(number)).map((number) => `#${number}`);
  if (missing.length === 0) return;
  throw new UserError(
    `${repository.name} has no issue ${missing.join(", ")}.`,
    "`ralph status` lists the open issues.",
  );
}

/** Classic protection arrives with the target branch. It can only rule out merge commits, so only then is it read. */
async function onlyRebases(cache: IssueCache): Promise<boolean> {
  if ((await cache.rules()).method === "merge") await cache.refresh([]);
  return (await cache.rules()).method === "rebase";
}

/** `require_label` as the repository spells it. A watching run may start before the label exists, so that only warns. */
async function findRequiredLabel(connection: Connection): Promise<string | undefined> {
  const { requireLabel } = connection.project.config;
  if (!requireLabel) return undefined;
  const label = (await readLabels(connection)).find((name) => sameName(name, requireLabel));
  if (label) return label;
  const text = `require_label is "${requireLabel}", and ${connection.repository.name} has no such label, so no issue is in scope.`;
  connection.options.emit({ type: "notice", level: "warn", text });
  return requireLabel;
}
