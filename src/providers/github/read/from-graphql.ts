/** Converts GraphQL replies to the types in `types.ts`, reading the remaining pages of any nested list. */
import type { Connection } from "../connect.ts";
import type * as Types from "../graphql/generated/types.ts";
import { type ItemOf, itemsOf, listsOf } from "../graphql/paging.ts";
import { readClosedIssues } from "../../shared/dependency-text.ts";
import { issueOfHead } from "../branch-names.ts";
import { type IssueLink, linkTo } from "../../shared/issue-links.ts";
import { withoutTagCharacters } from "../../shared/hidden-text.ts";
import {
  type Comment,
  isDropped,
  type Issue,
  type IssueHistory,
  loginOf,
  type Pull,
  type Referrer,
  type Thread,
} from "./types.ts";

// These filters repeat those with which the fragments `History` and `Pull` read the first page.
const ISSUE_EVENTS =
  "itemTypes: [LABELED_EVENT, UNLABELED_EVENT, RENAMED_TITLE_EVENT, REOPENED_EVENT, CROSS_REFERENCED_EVENT]";
const PULL_EVENTS =
  "itemTypes: [UNLABELED_EVENT, REVIEW_REQUESTED_EVENT, CONVERT_TO_DRAFT_EVENT, READY_FOR_REVIEW_EVENT]";

export const commentOf = (node: Types.CommentFieldsFragment): Comment => ({
  id: node.id,
  body: node.body,
  at: Date.parse(node.createdAt),
  by: loginOf(node.author),
  editor: node.editor ? loginOf(node.editor) : undefined,
  editedAt: node.lastEditedAt ? Date.parse(node.lastEditedAt) : undefined,
});

export const referrerOf = (node: Types.ReferrerFragment): Referrer => ({
  number: node.number,
  body: node.body,
  dropped: isDropped(node),
  author: loginOf(node.author),
  labels: itemsOf(node.labels).map(({ name }) => name),
});

const openPullsOfOthers = (
  { repository }: Connection,
  issue: number,
  pulls: readonly Types.ClosingPullFragment[],
): Issue["closingPulls"] =>
  pulls.flatMap((pull) => {
    const link = linkTo(pull.repository.nameWithOwner, pull.number, repository.name);
    const isRalphs = !link.repo && issueOfHead(pull) === issue;
    return pull.closed || isRalphs ? [] : { ...link, author: loginOf(pull.author) };
  });

export async function issueOf(connection: Connection, node: Types.SummaryFragment): Promise<Issue> {
  const readAll = listsOf(connection.client, "Issue", node.id);
  const link = ({ repository, number }: Types.LinkFragment): IssueLink =>
    linkTo(repository.nameWithOwner, number, connection.repository.name);
  const { number, body, url, closed } = node;
  // All pages are read, so that strangers' pull requests cannot hide a maintainer's.
  const closing = await readAll(
    node.closedByPullRequestsReferences,
    "closedByPullRequestsReferences",
    "ClosingPullPage",
  );
  return {
    number,
    title: withoutTagCharacters(node.title),
    body,
    url,
    closed,
    dropped: isDropped(node),
    author: loginOf(node.author),
    labels: (await readAll(node.labels, "labels", "LabelPage")).map(({ name }) => name),
    assignees: itemsOf(node.assignees).map(({ login }) => login),
    closingPulls: openPullsOfOthers(connection, number, closing),
    commentCount: node.discussion.totalCount,
    commenters: itemsOf(node.discussion).map(({ author }) => loginOf(author)),
    blockers: (await readAll(node.blockedBy, "blockedBy", "BlockerPage")).map(link),
    hiddenBlocker: node.blockedBy?.nodes?.includes(null) ?? false,
    parent: node.parent ? link(node.parent) : undefined,
    hasSubIssues: (node.subIssuesSummary?.total ?? 0) > 0,
  };
}

export async function historyOf(
  connection: Connection,
  node: Types.HistoryFragment & { id: string; number: number },
): Promise<IssueHistory> {
  const readAll = listsOf(connection.client, "Issue", node.id);
  const edits = await readAll(node.userContentEdits, "userContentEdits", "EditPage");
  if (node.lastEditedAt) edits.push({ editedAt: node.lastEditedAt, editor: node.editor });
  const history: IssueHistory = {
    edits: edits.map(({ editor, editedAt }) => ({ by: loginOf(editor), at: Date.parse(editedAt) })),
    labelled: [],
    unlabelled: [],
    referrers: [],
    closingPulls: [],
    comments: (await readAll(node.comments, "comments", "CommentPage")).map(commentOf),
  };
  for (const event of await readAll(node.timelineItems, "timelineItems", "IssueEventPage", ISSUE_EVENTS)) {
    const at = "createdAt" in event ? Date.parse(event.createdAt) : 0;
    if (event.__typename === "LabeledEvent")
      history.labelled.push({ label: event.label.name, by: loginOf(event.actor), at });
    if (event.__typename === "UnlabeledEvent")
      history.unlabelled.push({ label: event.label.name, by: loginOf(event.actor), at });
    if (event.__typename === "CrossReferencedEvent") addReference(connection, history, node.number, event.source);
    if (event.__typename === "RenamedTitleEvent") history.edits.push({ by: loginOf(event.actor), at });
    if (event.__typename === "ReopenedEvent") history.lastReopened = { by: loginOf(event.actor), at };
  }
  return history;
}

type ReferenceSource = Extract<ItemOf<Types.IssueEventPageFragment>, { source: unknown }>["source"];

/** Notes an issue or pull request of the same repository that mentions the issue `number`. */
function addReference(connection: Connection, history: IssueHistory, number: number, source: ReferenceSource): void {
  if (source.repository.nameWithOwner !== connection.repository.name) return;
  if (source.__typename === "Issue") history.referrers.push(referrerOf(source));
  else if (!source.closed && readClosedIssues(source.body, connection.repository).includes(number))
    history.closingPulls.push(...openPullsOfOthers(connection, number, [source]));
}

/** A pending review and its comments are unsent drafts, though their author's token can see them. */
const isSubmitted = ({ state }: { state: string }): boolean => state !== "PENDING";

async function threadOf(connection: Connection, node: ItemOf<Types.ThreadPageFragment>): Promise<Thread> {
  const readAll = listsOf(connection.client, "PullRequestReviewThread", node.id);
  const comments = await readAll(node.comments, "comments", "ReplyPage");
  const line = node.line ?? node.originalLine;
  return {
    id: node.id,
    resolved: node.isResolved,
    place: line === null ? node.path : `${node.path}:${line}`,
    review: comments[0]?.pullRequestReview?.id,
    comments: comments.filter(isSubmitted).map(commentOf),
  };
}

export async function pullOf(connection: Connection, node: Types.PullFragment): Promise<Pull> {
  const { author, labels, comments, reviews, reviewThreads, timelineItems, ...facts } = node;
  const readAll = listsOf(connection.client, "PullRequest", node.id);
  const events = await readAll(timelineItems, "timelineItems", "PullEventPage", PULL_EVENTS);
  const threads = await readAll(reviewThreads, "reviewThreads", "ThreadPage");
  return {
    ...facts,
    author: loginOf(author),
    labels: (await readAll(labels, "labels", "LabelPage")).map(({ name }) => name),
    unlabelled: events.flatMap((event) =>
      event.__typename === "UnlabeledEvent" ? { label: event.label.name, at: Date.parse(event.createdAt) } : [],
    ),
    madeDraftAgain: node.isDraft && events.some(({ __typename }) => __typename === "ConvertToDraftEvent"),
    readyAt: events
      .flatMap((event) => (event.__typename === "ReadyForReviewEvent" ? Date.parse(event.createdAt) : []))
      .at(-1),
    botsAsked: events.flatMap((event) =>
      event.__typename === "ReviewRequestedEvent" && event.requestedReviewer?.__typename === "Bot"
        ? loginOf(event.requestedReviewer)
        : [],
    ),
    comments: (await readAll(comments, "comments", "CommentPage")).map(commentOf),
    reviews: (await readAll(reviews, "reviews", "ReviewPage")).filter(isSubmitted).map((review) => ({
      ...commentOf({ ...review, createdAt: review.submittedAt ?? review.createdAt }),
      state: review.state,
      commit: review.commit?.oid,
    })),
    threads: await Promise.all(threads.map((thread) => threadOf(connection, thread))),
  };
}
