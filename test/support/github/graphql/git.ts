import type { CheckRun } from "../model/ci.ts";
import type { Repository } from "../model/repository.ts";
import { connection, nodeId } from "./basics.ts";
import { pullsView } from "./repository.ts";

const isRequired = (repo: Repository, name: string) => repo.rules.checks?.includes(name) ?? false;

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
  isRequired: isRequired(run.workflow.repo, run.name),
  annotations: (args: object) => connection([], args, () => ({})),
  checkSuite: {
    app: { slug: "github-actions" },
    workflowRun: { databaseId: run.workflow.id, event: "pull_request", workflow: { name: "CI" } },
  },
});

function rollupView(repo: Repository, commit: string) {
  const statuses = repo.ci.statusesOn(commit).map(({ id, context, state, description, at }) => ({
    __typename: "StatusContext",
    id: nodeId({ id }),
    context,
    state,
    description,
    createdAt: at,
    targetUrl: null,
    isRequired: isRequired(repo, context),
  }));
  const contexts = [...repo.ci.runsOn(commit).map(checkRunView), ...statuses];
  if (contexts.length === 0) return null;
  const states = new Set<string>(repo.ci.statesOn(commit).values());
  return {
    state: ["FAILURE", "ERROR", "PENDING"].find((state) => states.has(state)) ?? "SUCCESS",
    contexts: (args: object) => connection(contexts, args, (view) => view),
  };
}

export const commitView = (repo: Repository, oid: string) => ({
  __typename: "Commit",
  oid,
  tree: () => ({ oid: repo.git.ask("rev-parse", `${oid}^{tree}`)!.trim() }),
  statusCheckRollup: () => rollupView(repo, oid),
});

/** `expression` is a commit or a branch, perhaps with `:path`. */
export function objectView(repo: Repository, expression: string) {
  const [revision = "", path] = expression.split(":");
  const branch = revision === "HEAD" ? repo.defaultBranch : revision.replace("refs/heads/", "");
  const commit = repo.head(branch) ?? revision;
  if (path === undefined) return repo.git.ask("cat-file", "-e", commit) === undefined ? null : commitView(repo, commit);
  const names = repo.git.ask("ls-tree", "--name-only", `${commit}:${path}`)?.match(/.+/g);
  if (names) return { __typename: "Tree", entries: names.map((name) => ({ name })) };
  const text = repo.read(path, commit);
  return text === undefined ? null : { __typename: "Blob", text };
}

export function refView(repo: Repository, branch: string) {
  const head = repo.head(branch);
  if (!head) return null;
  const { classic, checks = [], approvals = 0, linear = false, resolvedThreads = false } = repo.rulesFor(branch);
  return {
    name: branch,
    target: commitView(repo, head),
    refUpdateRule: classic && {
      requiredStatusCheckContexts: checks,
      requiredApprovingReviewCount: approvals,
      requiresLinearHistory: linear,
      requiresConversationResolution: resolvedThreads,
      requiresCodeOwnerReviews: false,
    },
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
