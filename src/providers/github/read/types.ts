/** What Ralph has read from GitHub: every list in full, times in milliseconds, and nobody trusted yet. */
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
  container: boolean;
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
  /** Like `Issue.closingPulls`, found by their text. GitHub links only those that go to the default branch. */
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
  withdrawn: boolean;
  /** When the pull request was last marked as ready. */
  readyAt?: number;
  /** One entry for each time that a bot's review was requested. */
  botsAsked: Login[];
  comments: Comment[];
  reviews: Review[];
  threads: Thread[];
};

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
  /** The open pull request from that branch, or else the latest. */
  pull?: Pull;
  /** The pull requests from that branch that were merged, oldest first. */
  merged: Pick<Pull, "number" | "url" | "body" | "author" | "mergeCommit">[];
  /** Open pull requests have that branch as their base. */
  isBaseOfPulls: boolean;
}

export interface TargetBranch {
  /** Missing until a feature's branch exists. */
  tip?: CheckedCommit;
  protection?: ClassicProtection;
}

/** The state of an issue or pull request that a task depends on. */
export interface DependencyStatus {
  state: "open" | "done" | "dropped";
  /** The merge of Ralph's change for it, or of the dependency itself if it is a pull request. */
  merge?: { commit: string; base: string; at: number };
}
