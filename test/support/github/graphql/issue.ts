import type { Comment, Event, Issue, Topic } from "../model/issue.ts";
import type { Label } from "../model/repository.ts";
import { Refusal } from "../model/site.ts";
import { actor, connection, nodeId, writingView } from "./basics.ts";
import { closedBy } from "../model/merging.ts";
import { nodeView, repositoryView } from "./repository.ts";

export const labelView = (label: Label) => ({ id: nodeId(label), name: label.name });

export const commentView = (comment: Comment) => ({
  ...writingView(comment),
  __typename: "IssueComment",
  url: `${comment.topic.url}#issuecomment-${comment.id}`,
});

const eventView = ({ type, actor: login, at, subject, source }: Event) => ({
  __typename: `${type}Event`,
  actor: actor(login),
  createdAt: at,
  label: { name: subject },
  source: () => nodeView(source!),
  // As for a token that may not read the organization's members.
  requestedReviewer() {
    if (subject?.includes("/")) throw new Refusal(403, "Resource not accessible by integration");
    return actor(subject);
  },
});

const itemType = ({ type }: Event) => `${type.replace(/\B[A-Z]/g, "_$&").toUpperCase()}_EVENT`;

export const topicView = (topic: Topic) => ({
  ...writingView(topic),
  number: topic.number,
  title: topic.title,
  url: topic.url,
  state: topic.state.toUpperCase(),
  closed: topic.state !== "open",
  closedAt: topic.closedAt,
  repository: () => repositoryView(topic.repo),
  labels: (args: object) =>
    connection(
      topic.labels.map((name) => topic.repo.findLabel(name)!),
      args,
      labelView,
    ),
  comments: (args: object) => connection(topic.comments, args, commentView),
  timelineItems: (args: { itemTypes: string[] }) =>
    connection(
      topic.events.filter((event) => args.itemTypes.includes(itemType(event))),
      args,
      eventView,
    ),
});

const countOpen = (issues: Issue[]) => issues.filter((issue) => issue.state === "open").length;

export const issueView = (issue: Issue): object => ({
  ...topicView(issue),
  __typename: "Issue",
  stateReason: issue.stateReason,
  assignees: (args: object) => connection(issue.assignees, args, (login) => ({ login })),
  // A keyword links only a pull request into the default branch.
  closedByPullRequestsReferences: (args: object) =>
    connection(
      issue.repo.pulls.filter(
        (pull) =>
          pull.state === "open" &&
          pull.baseRef === issue.repo.defaultBranch &&
          closedBy(pull, pull.body).includes(issue),
      ),
      args,
      nodeView,
    ),
  parent: () => issue.parent && issueView(issue.parent),
  blockedBy: (args: object) => connection(issue.blockedBy, args, issueView),
  subIssues: (args: object) => connection(issue.subIssues, args, issueView),
  issueDependenciesSummary: () => ({ blockedBy: countOpen(issue.blockedBy), totalBlockedBy: issue.blockedBy.length }),
  subIssuesSummary: () => ({
    total: issue.subIssues.length,
    completed: issue.subIssues.length - countOpen(issue.subIssues),
  }),
});
