import { LRUCache } from "lru-cache";
import { UserError } from "../../errors.ts";
import type { Source } from "../../model/ports.ts";
import type { Commit } from "../../model/task.ts";
import { IssueBacklog } from "./backlog/backlog.ts";
import { Briefs } from "./backlog/brief.ts";
import { Judge } from "./backlog/issue-to-task.ts";
import { Mirror } from "./backlog/issue-cache.ts";
import { describeScope, type Scope } from "./backlog/scope.ts";
import { GitHubCi } from "./ci/ci.ts";
import { CheckWatch } from "./ci/check-reader.ts";
import { type Connection, requireIssues, requirePush } from "./connect.ts";
import { baseIn, featureOf, findFeature, missingBranch, readBase, readLabels } from "./feature/feature.ts";
import { proposalOfIssues } from "./feature/proposal.ts";
import { Copilot } from "./forge/copilot-review.ts";
import { PullForge } from "./forge/forge.ts";
import { featureBranch, sameName } from "./labels.ts";
import { isIssueNumber } from "./branch-names.ts";
import { Maintainers } from "./trust/maintainers.ts";

export { openProposal } from "./feature/proposal.ts";

export interface GitHubOptions {
  /** A feature's slug. */
  label?: string;
  issue?: number;
  /** False for a look, which needs no right to push. */
  write: boolean;
}

/** The backlog of a repository's issues, and its pull requests as the forge. Opening it writes nothing. */
export async function openGitHub(connection: Connection, { issue, write, ...options }: GitHubOptions): Promise<Source> {
  const { repository } = connection;
  requireIssues(connection);
  if (write) requirePush(connection);
  const label = options.label === undefined ? undefined : await findFeature(connection, options.label);
  const target = label === undefined ? baseIn(connection, repository) : featureBranch(label);
  const scope: Scope = { label, issue, requireLabel: await findRequiredLabel(connection), target };

  const maintainers = new Maintainers(connection, { write });
  const watch = new CheckWatch(connection);
  const mirror = new Mirror(connection, scope, new Judge({ connection, maintainers, watch }, scope));
  const briefs = new Briefs(connection, maintainers, target);
  if (issue !== undefined && !(isIssueNumber(issue) && (await mirror.read(issue)))) {
    throw new UserError(`${repository.name} has no issue #${issue}.`, "`ralph status` lists the open issues.");
  }

  const base = new LRUCache<"base", Commit>({
    max: 1,
    ttl: 60_000,
    fetchMethod: async () => (await readBase(connection)).head,
  });
  async function absentTarget(): Promise<Commit> {
    if (label === undefined) throw missingBranch(repository, target);
    return base.forceFetch("base");
  }

  return {
    scope: describeScope(scope, repository.name),
    target,
    backlog: new IssueBacklog({ connection, scope, mirror, briefs, absentTarget }),
    forge: new PullForge(connection, mirror),
    ci: new GitHubCi(connection, watch),
    bot: new Copilot(connection, mirror),
    feature: label === undefined ? undefined : featureOf(connection, label),
    proposal: label === undefined || issue !== undefined ? undefined : proposalOfIssues(connection, label, briefs),
    linear: write && (await onlyRebases(mirror)),
    reserved: [],
  };
}

/** Classic protection is read with the target, and can only matter by ruling out merge commits. */
async function onlyRebases(mirror: Mirror): Promise<boolean> {
  if ((await mirror.rules()).method === "merge") await mirror.refresh([]);
  return (await mirror.rules()).method === "rebase";
}

/** As the repository spells it. A missing one is no error: a watching run may start before any issue has it. */
async function findRequiredLabel(connection: Connection): Promise<string | undefined> {
  const { requireLabel } = connection.project.config;
  if (!requireLabel) return undefined;
  const label = (await readLabels(connection)).find((name) => sameName(name, requireLabel));
  if (label) return label;
  const text = `require_label is "${requireLabel}", and ${connection.repository.name} has no such label, so no issue is in scope.`;
  connection.surroundings.emit({ type: "notice", level: "warn", text });
  return requireLabel;
}
