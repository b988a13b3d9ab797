import type { CheckRun, Reported } from "../model/ci.ts";
import type { Repository } from "../model/repository.ts";
import { Refusal } from "../model/site.ts";
import { connection, nodeId } from "./basics.ts";
import { pullView } from "./pull.ts";
import { pullsView } from "./repository.ts";

const checkRunView = (run: CheckRun) => ({
  __typename: "CheckRun",
  id: nodeId(run),
  databaseId: run.id,
  name: run.name,
  status: run.conclusion ? "COMPLETED" : "IN_PROGRESS",
  conclusion: run.conclusion?.toUpperCase(),
  startedAt: run.startedAt,
  detailsUrl: run.url,
  title: null,
  summary: null,
  text: null,
  annotations: (args: object) => connection([], args, () => ({})),
  checkSuite: {
    databaseId: run.workflow.id,
    workflowRun: {
      databaseId: run.workflow.id,
      event: run.workflow.event,
      workflow: { databaseId: run.workflow.definition.id, name: run.workflow.definition.name },
    },
  },
});

export const statusView = (status: Reported) => ({
  __typename: "StatusContext",
  id: nodeId(status),
  context: status.context,
  state: status.state,
  description: status.description,
  targetUrl: null,
});

function rollupView(repo: Repository, commit: string) {
  const contexts = [...repo.ci.runsOn(commit).map(checkRunView), ...repo.ci.statusesOn(commit).map(statusView)];
  if (contexts.length === 0) return null;
  const states = new Set<string>(repo.ci.statesOn(commit).values());
  return {
    state: ["FAILURE", "ERROR", "PENDING"].find((state) => states.has(state)) ?? "SUCCESS",
    contexts(args: object) {
      if (!repo.checksReadable) throw new Refusal(403, "Resource not accessible by personal access token");
      return connection(contexts, args, (view) => view);
    },
  };
}

export const commitView = (repo: Repository, oid: string) => ({
  __typename: "Commit",
  oid,
  tree: () => ({ oid: repo.git.ask("rev-parse", `${oid}^{tree}`)!.trim() }),
  statusCheckRollup: () => rollupView(repo, oid),
  message: () => repo.git.ask("log", "-1", "--format=%B", oid)!.trim(),
  authoredDate: () => repo.git.ask("log", "-1", "--format=%aI", oid)!.trim(),
  associatedPullRequests: (args: object) =>
    connection(
      repo.pulls.filter(({ mergeCommit, head }) => mergeCommit === oid || head === oid),
      args,
      pullView,
    ),
});

/** `expression` is an id or a branch, perhaps with `:path`. */
export function objectView(repo: Repository, expression: string): object | null {
  const [revision = "", path] = expression.split(":");
  const branch = revision === "HEAD" ? repo.defaultBranch : revision.replace("refs/heads/", "");
  const name = `${repo.head(branch) ?? revision}${path === undefined ? "" : `:${path}`}`;
  const type = repo.git.ask("cat-file", "-t", name)?.trim();
  if (type === "commit") return commitView(repo, name);
  if (type === "blob") return { __typename: "Blob", text: () => repo.git.ask("cat-file", "blob", name) };
  if (type !== "tree") return null;
  const entries = [...repo.git.ask("ls-tree", name)!.matchAll(/(\w+)\t(.+)/g)];
  return {
    __typename: "Tree",
    oid: () => repo.git.ask("rev-parse", name)!.trim(),
    entries: entries.map(([, id, entry]) => ({ name: entry, object: () => objectView(repo, id!) })),
  };
}

/** Admins see the rule itself. Others see what binds them, and classic protection does not bind admins. */
function protectionView(repo: Repository, branch: string) {
  const { classic, checks = [], approvals = 0, ...rules } = repo.rulesFor(branch);
  const shared = {
    requiredStatusCheckContexts: checks,
    requiredApprovingReviewCount: approvals,
    requiresLinearHistory: rules.linear ?? false,
    requiresConversationResolution: rules.resolvedThreads ?? false,
    requiresCodeOwnerReviews: false,
  };
  const isAdmin = (viewer: string) => repo.permissionOf(viewer) === "admin";
  return {
    refUpdateRule: (_: object, viewer: string) =>
      classic && !isAdmin(viewer)
        ? { ...shared, requiresSignatures: rules.signatures ?? false, viewerCanPush: !rules.restricted }
        : null,
    branchProtectionRule(_: object, viewer: string) {
      if (!classic || !isAdmin(viewer)) return null;
      if (!repo.protectionReadable) throw new Refusal(403, "Resource not accessible by personal access token");
      return {
        ...shared,
        requiresStatusChecks: checks.length > 0,
        requiresApprovingReviews: approvals > 0,
        requireLastPushApproval: false,
        requiresCommitSignatures: rules.signatures ?? false,
        requiresDeployments: rules.deployment ?? false,
        lockBranch: false,
        isAdminEnforced: false,
      };
    },
  };
}

export function refView(repo: Repository, branch: string) {
  const head = repo.head(branch);
  if (!head) return null;
  return {
    name: branch,
    target: commitView(repo, head),
    ...protectionView(repo, branch),
    associatedPullRequests: (args: object) => pullsView(repo, { ...args, headRefName: branch }),
    compare({ headRef }: { headRef: string }) {
      const other = repo.head(headRef) ?? headRef;
      const count = (range: string) => Number(repo.git.ask("rev-list", "--count", range));
      const [aheadBy, behindBy] = [count(`${head}..${other}`), count(`${other}..${head}`)];
      return {
        aheadBy,
        behindBy,
        status: aheadBy ? (behindBy ? "DIVERGED" : "AHEAD") : behindBy ? "BEHIND" : "IDENTICAL",
      };
    },
  };
}
