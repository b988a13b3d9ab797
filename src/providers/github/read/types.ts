/** What Ralph has read from GitHub. Lists are complete, times are in milliseconds, and strangers' text is still in. */
import type * as Types from "../graphql/generated/types.ts";
import type { ItemOf } from "../graphql/paging.ts";
import type { IssueLink } from "../../shared/issue-links.ts";
import type { ClassicProtection } from "./protection.ts";

/** An account as REST spells it. GraphQL drops a bot's `[bot]`, and a user could hold the bare name. */
export type Login = string;

export const loginOf = (actor: Types.ActorFragment | null): Login =>
  actor === null ? "ghost" : actor.__typename === "Bot" ? `${actor.login}[bot]` : actor.login;

export const isDropped = ({ stateReason }: { stateReason: Types.IssueStateReason | null }): boolean =>
  stateReason === "NOT_PLANNED" || stateReason === "DUPLICATE";

export interface Authorship {
  by: Login;
  at: number;
}

export interface Comment extends Authorship {
  id: string;
  body: string;
  editor?: Login;
  editedAt?: number;
}

export interface Issue {
  number: number;
  title: string;
  body: string;
  url: string;
  closed: boolean;
  /** Closed as not planned or as a duplicate. */
  dropped: boolean;
  author: Login;
  labels: string[];
  assignees: Login[];
  /** The open pull requests that say that they close it, other than Ralph's own for it. */
  closingPulls: (IssueLink & { author: Login })[];
  commentCount: number;
  /** Who wrote each of the latest comments. */
  commenters: Login[];
  blockers: IssueLink[];
  /** One of its blockers is in a repository that the token cannot see. */
  hiddenBlocker: boolean;
  parent?: IssueLink;
  hasSubIssues: boolean;
}

/** An issue of the same repository that may name another as its parent. */
export type Referrer = Pick<Issue, "number" | "body" | "dropped" | "author" | "labels">;

export interface IssueHistory {
  /** Edits of the body and of the title. */
  edits: Authorship[];
  labelled: (Authorship & { label: string })[];
  unlabelled: (Authorship & { label: string })[];
  /** The issues that mention this one. */
  referrers: Referrer[];
  /** Pull requests whose text closes the issue. `Issue.closingPulls` has only those into the default branch. */
  closingPulls: Issue["closingPulls"];
  lastReopened?: Authorship;
  comments: Comment[];
}

export interface Review extends Comment {
  state: Types.PullRequestReviewState;
  commit?: string;
}

export interface Thread {
  id: string;
  resolved: boolean;
  /** `src/app.ts:12`. */
  place: string;
  /** The id of the review that started it. */
  review?: string;
  comments: Comment[];
}

export type Pull = Omit<
  Types.PullFragment,
  "author" | "labels" | "comments" | "reviews" | "reviewThreads" | "timelineItems"
> & {
  author: Login;
  labels: string[];
  unlabelled: { label: string; at: number }[];
  /** A person turned the ready pull request back into a draft, which Ralph never does. */
  madeDraftAgain: boolean;
  /** When the pull request was last marked as ready. */
  readyAt?: number;
  /** One entry for each time that a bot's review was requested. */
  botsAsked: Login[];
  comments: Comment[];
  reviews: Review[];
  threads: Thread[];
};

/** Everything that was said on a pull request: its comments, reviews and threads. */
export const allCommentsOn = (pull: Pick<Pull, "comments" | "reviews" | "threads">): Comment[] => [
  ...pull.comments,
  ...pull.reviews,
  ...pull.threads.flatMap(({ comments }) => comments),
];

/** A check run or a commit status. */
export type RollupContext = ItemOf<Types.ContextPageFragment>;

/** A commit with the check runs and statuses on it. */
export interface CheckedCommit {
  commit: string;
  /** Undefined where the token may not read checks. */
  contexts?: RollupContext[];
}

/** Everything about one issue. */
export interface IssueDetails {
  issue: Issue;
  history: IssueHistory;
  /** The head of Ralph's branch for the issue. */
  tip?: CheckedCommit;
  /** The open pull request from Ralph's branch, or else the latest. */
  pull?: Pull;
  /** The pull requests from Ralph's branch that were merged, oldest first. */
  merged: Pick<Pull, "number" | "url" | "body" | "author" | "mergeCommit">[];
  /** Whether any open pull request has Ralph's branch as its base. */
  isBaseOfPulls: boolean;
}

export interface TargetBranch {
  /** Missing until a feature's branch exists. */
  tip?: CheckedCommit;
  protection?: ClassicProtection;
}
