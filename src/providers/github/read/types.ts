/** What Ralph has read from GitHub: every list in full, times in milliseconds, and nobody trusted yet. */
import type * as Types from "../graphql/generated/types.ts";
import type { ItemOf } from "../graphql/paging.ts";
import type { Link } from "../branch-names.ts";

/** An account as REST spells it. GraphQL drops a bot's `[bot]`, and a user could hold the bare name. */
export type Login = string;

export const loginOf = (actor: Types.ActorFragment | null): Login =>
  actor === null ? "ghost" : actor.__typename === "Bot" ? `${actor.login}[bot]` : actor.login;

export const isDropped = ({ stateReason }: { stateReason: Types.IssueStateReason | null }): boolean =>
  stateReason === "NOT_PLANNED" || stateReason === "DUPLICATE";

export interface Act {
  by: Login;
  at: number;
}

export interface Writing extends Act {
  id: string;
  body: string;
  editor?: Login;
}

export interface Issue {
  number: number;
  title: string;
  body: string;
  url: string;
  closed: boolean;
  /** Closed, and not as done. */
  dropped: boolean;
  author: Login;
  labels: string[];
  commented: boolean;
  blockers: Link[];
  /** One of its blockers is in a repository that the token cannot see. */
  hiddenBlocker: boolean;
  parent?: Link;
  container: boolean;
}

export interface History {
  /** Of the body and of the title. */
  edits: Act[];
  labelled: (Act & { label: string })[];
  unlabelled: { label: string; at: number }[];
  reopenedAt?: number;
  comments: Writing[];
}

export interface Review extends Writing {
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
  comments: Writing[];
}

export type Pull = Omit<
  Types.PullFragment,
  "author" | "labels" | "comments" | "reviews" | "reviewThreads" | "timelineItems"
> & {
  author: Login;
  labels: string[];
  unlabelled: History["unlabelled"];
  /** It was ready, and someone has made it a draft again. Ralph never does. */
  withdrawn: boolean;
  /** When it last left the state of a draft. */
  readyAt?: number;
  /** One entry for each time that a bot's review was requested. */
  botsAsked: Login[];
  comments: Writing[];
  reviews: Review[];
  threads: Thread[];
};

export type Context = ItemOf<Types.ContextPageFragment>;

/** A commit and what has reported on it. */
export interface Tip {
  commit: string;
  /** Undefined where the token may not read checks. */
  contexts?: Context[];
}

/** Everything about one issue. */
export interface Dossier {
  issue: Issue;
  history: History;
  /** Ralph's branch for it. */
  tip?: Tip;
  /** The open pull request from that branch, or else the latest. */
  pull?: Pull;
}

export interface Target {
  /** Missing until a feature's branch exists. */
  tip?: Tip;
  protection?: Types.ProtectionFragment;
  /** The id of the tree `.github/workflows`. */
  workflows?: string;
}

/** Where a dependency stands. */
export interface Standing {
  state: "open" | "done" | "dropped";
  /** The merge of Ralph's change for it, or of the dependency itself if it is a pull request. */
  merge?: { commit: string; base: string; at: number };
}
