import { nodeId } from "../graphql/basics.ts";
import { type Comment, Issue, type Topic, type Writing } from "../model/issue.ts";
import { hasConflicts, mergeState } from "../model/merging.ts";
import type { Pull } from "../model/pull.ts";
import type { Label } from "../model/repository.ts";

export const userShape = (login: string) => ({ login, type: login.endsWith("[bot]") ? "Bot" : "User" });

export const labelShape = (label: Label) => ({ id: label.id, node_id: nodeId(label), name: label.name });

const writingShape = (writing: Writing) => ({
  id: writing.id,
  node_id: nodeId(writing),
  user: userShape(writing.author),
  body: writing.body || null,
  created_at: writing.createdAt,
  updated_at: writing.updatedAt,
});

export const commentShape = (comment: Comment) => ({
  ...writingShape(comment),
  html_url: `${comment.topic.url}#issuecomment-${comment.id}`,
});

const sharedShape = (topic: Topic) => ({
  ...writingShape(topic),
  number: topic.number,
  title: topic.title,
  html_url: topic.url,
  state: topic.state === "open" ? "open" : "closed",
  closed_at: topic.closedAt ?? null,
  labels: topic.labels.map((name) => labelShape(topic.repo.findLabel(name)!)),
});

/** An issue, or a pull request as the routes for issues show it. */
export const topicShape = (topic: Topic) => ({
  ...sharedShape(topic),
  comments: topic.comments.length,
  ...(topic instanceof Issue
    ? { state_reason: topic.stateReason?.toLowerCase() ?? null }
    : { pull_request: { html_url: topic.url } }),
});

export const pullShape = (pull: Pull) => ({
  ...sharedShape(pull),
  draft: pull.draft,
  head: { ref: pull.headRef, sha: pull.head, repo: { full_name: pull.headRepo.name } },
  base: { ref: pull.baseRef, sha: pull.base, repo: { full_name: pull.repo.name } },
  merged_at: pull.state === "merged" ? pull.closedAt : null,
  merge_commit_sha: pull.mergeCommit ?? null,
  requested_reviewers: [...pull.requestedReviewers].map(userShape),
});

/** Lists leave out what is slow to work out. */
export const fullPullShape = (pull: Pull) => ({
  ...pullShape(pull),
  merged: pull.state === "merged",
  mergeable: pull.state === "open" ? !hasConflicts(pull) : null,
  mergeable_state: mergeState(pull).toLowerCase(),
});
