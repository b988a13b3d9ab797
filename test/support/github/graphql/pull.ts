import type { Writing } from "../model/issue.ts";
import { hasConflicts, mayBypass, mergeState, reviewDecision } from "../model/merging.ts";
import type { Pull, Review, Thread } from "../model/pull.ts";
import { copilot } from "../model/site.ts";
import { actor, connection, nodeId, writingView } from "./basics.ts";
import { commitView, refView } from "./git.ts";
import { topicView } from "./issue.ts";
import { repositoryView } from "./repository.ts";

const inlineCommentView = (thread: Thread, comment: Writing) => ({
  ...writingView(comment),
  __typename: "PullRequestReviewComment",
  path: thread.path,
  line: thread.line,
  originalLine: thread.line,
  state: "SUBMITTED",
  originalCommit: () => commitView(comment.repo, thread.review.commit),
  pullRequestReview: () => reviewView(thread.review),
});

export const reviewView = (review: Review): object => ({
  ...writingView(review),
  __typename: "PullRequestReview",
  state: review.state,
  submittedAt: review.createdAt,
  isCopilotCodeReview: review.author === copilot,
  authorCanPushToRepository: review.repo.canWrite(review.author),
  commit: () => commitView(review.repo, review.commit),
  comments(args: object) {
    const threads = review.pull.threads.filter((thread) => thread.review === review);
    return connection(threads, args, (thread) => inlineCommentView(thread, thread.comments[0]!));
  },
});

export const threadView = (thread: Thread) => ({
  __typename: "PullRequestReviewThread",
  id: nodeId(thread),
  path: thread.path,
  line: thread.line,
  originalLine: thread.line,
  isResolved: thread.resolved,
  isOutdated: thread.review.commit !== thread.review.pull.head,
  comments: (args: object) => connection(thread.comments, args, (comment) => inlineCommentView(thread, comment)),
});

export const pullView = (pull: Pull): object => ({
  ...topicView(pull),
  __typename: "PullRequest",
  isDraft: pull.draft,
  merged: pull.state === "merged",
  mergedAt: pull.state === "merged" ? pull.closedAt : null,
  mergedBy: () => pull.mergedBy && actor(pull.mergedBy),
  mergeCommit: () => pull.mergeCommit && commitView(pull.repo, pull.mergeCommit),
  baseRefName: pull.baseRef,
  baseRefOid: () => pull.base,
  baseRef: () => refView(pull.repo, pull.baseRef),
  headRefName: pull.headRef,
  headRefOid: pull.head,
  headRef: () => refView(pull.headRepo, pull.headRef),
  headRepository: () => repositoryView(pull.headRepo),
  headRepositoryOwner: actor(pull.headRepo.owner),
  isCrossRepository: pull.headRepo !== pull.repo,
  mergeable: () => (pull.state !== "open" ? "UNKNOWN" : hasConflicts(pull) ? "CONFLICTING" : "MERGEABLE"),
  mergeStateStatus: () => mergeState(pull),
  viewerCanMergeAsAdmin: (_: object, viewer: string) => mayBypass(pull, viewer),
  reviewDecision: () => reviewDecision(pull),
  isMergeQueueEnabled: pull.repo.rulesFor(pull.baseRef).queue ?? false,
  isInMergeQueue: pull.queued,
  mergeQueueEntry: pull.queued ? { id: `${nodeId(pull)}_entry`, state: "QUEUED" } : null,
  reviews: (args: object) => connection(pull.reviews, args, reviewView),
  latestOpinionatedReviews: (args: object) => connection(pull.opinions, args, reviewView),
  reviewThreads: (args: object) => connection(pull.threads, args, threadView),
  reviewRequests: (args: object) =>
    connection([...pull.requestedReviewers], args, (login) => ({
      requestedReviewer: actor(login),
      asCodeOwner: false,
    })),
  commits(args: object) {
    const earlier =
      pull.repo.git.ask("rev-list", "--reverse", `${pull.mergedInto ?? pull.base}..${pull.head}^`)?.match(/\w+/g) ?? [];
    return connection([...earlier, pull.head], args, (commit) => ({ commit: commitView(pull.repo, commit) }));
  },
});
