import type { Reported } from "../model/ci.ts";
import { Issue, type Topic } from "../model/issue.ts";
import { Pull, Review, Thread } from "../model/pull.ts";
import { Repository } from "../model/repository.ts";
import { found, type Site } from "../model/site.ts";
import { actor, connection, lookUp, nodeId, refuseOthers } from "./basics.ts";
import { objectView, refView, statusView } from "./git.ts";
import { issueView, labelView } from "./issue.ts";
import { pullView, reviewView, threadView } from "./pull.ts";

/** Several labels mean any of them. */
function listed<T extends Topic>(topics: T[], args: any, view: (topic: T) => object) {
  const { first, last, after, orderBy, filterBy, ...filters } = args;
  const { states, labels, since, viewerSubscribed: _, ...others } = { ...filters, ...filterBy };
  refuseOthers(others);
  const hasLabel = (topic: T) =>
    labels.some((name: string) => topic.labels.includes(topic.repo.findLabel(name)?.name ?? ""));
  const matching = topics.filter(
    (topic) =>
      (!states || states.includes(topic.state.toUpperCase())) &&
      (!labels || hasLabel(topic)) &&
      (!since || Date.parse(topic.updatedAt) >= Date.parse(since)),
  );
  if (orderBy?.field === "UPDATED_AT") matching.sort((a, b) => Date.parse(a.updatedAt) - Date.parse(b.updatedAt));
  if (orderBy?.direction === "DESC") matching.reverse();
  return connection(matching, { first, last, after }, view);
}

export function pullsView(repo: Repository, { headRefName, baseRefName, ...args }: any) {
  const matches = (pull: Pull) =>
    (headRefName ?? pull.headRef) === pull.headRef && (baseRefName ?? pull.baseRef) === pull.baseRef;
  return listed(repo.pulls.filter(matches), args, pullView);
}

export function nodeView(thing: object): object {
  if (thing instanceof Repository) return repositoryView(thing);
  if (thing instanceof Issue) return issueView(thing);
  if (thing instanceof Pull) return pullView(thing);
  if (thing instanceof Review) return reviewView(thing);
  return thing instanceof Thread ? threadView(thing) : statusView(thing as Reported);
}

function numbered(repo: Repository, kind: abstract new (...args: any[]) => object, words: string) {
  return ({ number }: { number: number }) => {
    const topic = repo.topics[number - 1];
    return nodeView(
      found(topic instanceof kind ? topic : undefined, `Could not resolve to ${words} with the number of ${number}.`),
    );
  };
}

export const repositoryView = (repo: Repository): object => ({
  __typename: "Repository",
  id: nodeId(repo),
  name: repo.name.split("/")[1],
  nameWithOwner: repo.name,
  owner: actor(repo.owner),
  url: repo.url,
  isArchived: repo.archived,
  isPrivate: true,
  isFork: repo.parent !== undefined,
  parent: () => repo.parent && repositoryView(repo.parent),
  viewerPermission: (_: object, viewer: string) =>
    viewer.endsWith("[bot]") ? null : repo.permissionOf(viewer).toUpperCase(),
  hasIssuesEnabled: repo.hasIssues,
  planFeatures: { draftPullRequests: repo.drafts },
  mergeCommitAllowed: repo.mergeMethods.includes("merge"),
  squashMergeAllowed: repo.mergeMethods.includes("squash"),
  rebaseMergeAllowed: repo.mergeMethods.includes("rebase"),
  deleteBranchOnMerge: repo.deleteBranchOnMerge,
  defaultBranchRef: () => refView(repo, repo.defaultBranch),
  ref: ({ qualifiedName }: any) => refView(repo, qualifiedName.replace("refs/heads/", "")),
  refs({ refPrefix, query, ...args }: any) {
    const prefix = refPrefix.replace("refs/heads/", "");
    const names = [...repo.git.refs(refPrefix).keys()].filter((name) => name.includes(query ?? "")).sort();
    return connection(names, args, (name) => ({ ...refView(repo, prefix + name), name }));
  },
  object: ({ oid, expression }: any) => objectView(repo, oid ?? expression),
  label({ name }: any) {
    const label = repo.findLabel(name);
    return label && labelView(label);
  },
  labels: (args: any) =>
    connection(
      repo.labels.filter(({ name }) => name.includes(args.query ?? "")),
      args,
      labelView,
    ),
  issue: numbered(repo, Issue, "an Issue"),
  pullRequest: numbered(repo, Pull, "a PullRequest"),
  issueOrPullRequest: numbered(repo, Object, "an issue or pull request"),
  issues: (args: object) => listed(repo.issues, args, issueView),
  pullRequests: (args: object) => pullsView(repo, args),
});

export const queries = (site: Site, viewer: string) => ({
  viewer: { login: viewer },
  node: ({ id }: any) => nodeView(lookUp(site, id, Object)),
  nodes: ({ ids }: any) => ids.map((id: string) => nodeView(lookUp(site, id, Object))),
  repository: ({ owner, name }: any) =>
    repositoryView(
      found(site.repository(`${owner}/${name}`), `Could not resolve to a Repository with the name '${owner}/${name}'.`),
    ),
});
