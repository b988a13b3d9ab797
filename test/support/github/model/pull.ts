import { Topic, Writing } from "./issue.ts";
import type { Repository } from "./repository.ts";
import { copilot, invalid, Refusal } from "./site.ts";

export type ReviewState = "APPROVED" | "CHANGES_REQUESTED" | "COMMENTED";
export type InlineComment = { path: string; line: number; body: string };

/** Copilot's review of a pull request as it is now. Undefined is a review that never arrives. */
export type CopilotReviewer = (pull: Pull) => { body: string; comments?: InlineComment[] } | undefined;

export class Review extends Writing {
  readonly commit: string;

  constructor(
    readonly pull: Pull,
    author: string,
    body: string,
    readonly state: ReviewState,
  ) {
    super(pull.repo, author, body);
    this.commit = pull.head;
  }
}

export class Thread {
  readonly id: number;
  readonly comments: Writing[] = [];
  resolved = false;

  constructor(
    readonly review: Review,
    readonly path: string,
    readonly line: number,
  ) {
    this.id = review.repo.site.register(this);
  }

  reply(body: string, by = "maintainer") {
    const comment = new Writing(this.review.repo, by, body);
    this.comments.push(comment);
    this.review.pull.touch();
    return comment;
  }
}

export interface Proposal {
  head: string;
  /** The fork that holds `head`. */
  from?: Repository;
  base?: string;
  title?: string;
  body?: string;
  draft?: boolean;
  by?: string;
}

export class Pull extends Topic {
  readonly url = `${this.repo.url}/pull/${this.number}`;
  readonly reviews: Review[] = [];
  readonly threads: Thread[] = [];
  readonly requestedReviewers = new Set<string>();
  head = "";
  draft = false;
  queued = false;
  /** It reads as BLOCKED, whether or not a merge would work. */
  staleBlock = false;
  mergeCommit?: string;
  mergedBy?: string;
  /** The head of its base just before the merge. */
  mergedInto?: string;

  constructor(
    repo: Repository,
    readonly headRepo: Repository,
    readonly headRef: string,
    public baseRef: string,
    { by = "maintainer", title = "A change", body = "", draft = false }: Proposal,
  ) {
    const [head, base] = [headRepo.head(headRef), repo.head(baseRef)];
    if (!head || !base)
      throw new Refusal(422, "Validation Failed", [{ field: head ? "base" : "head", code: "invalid" }]);
    if (draft && !repo.drafts) throw invalid("Draft pull requests are not supported in this repository.");
    const twin = (pull: Pull) => pull.headRepo === headRepo && pull.headRef === headRef && pull.baseRef === baseRef;
    if (repo.pulls.some((pull) => pull.state === "open" && twin(pull))) {
      throw invalid(`A pull request already exists for ${headRepo.owner}:${headRef}.`);
    }
    if (repo.git.contains(base, head)) throw invalid(`No commits between ${baseRef} and ${headRef}`);
    super(repo, by, title, body);
    this.draft = draft;
    this.follow();
  }

  get base() {
    return this.repo.head(this.baseRef)!;
  }

  /** Catches up with its branches after a push. */
  follow() {
    const head = this.headRepo.head(this.headRef);
    if (!head || !this.base) return this.close(this.author);
    if (head === this.head) return;
    if (this.headRepo !== this.repo) this.repo.git.run(["fetch", "--quiet", this.headRepo.git.path, head]);
    this.repo.git.setHiddenRef(`refs/pull/${this.number}/head`, head);
    this.head = head;
    this.queued = false;
    this.touch();
    // A pull request with conflicts starts no workflows.
    if (this.repo.ci.exists && this.repo.git.mergedTree(this.base, head)) this.repo.ci.start(head, this.title);
  }

  markReady(by = this.author) {
    if (this.draft) this.record("ReadyForReview", by);
    this.draft = false;
  }

  convertToDraft(by = "maintainer") {
    if (!this.draft) this.record("ConvertToDraft", by);
    this.draft = true;
  }

  review(state: ReviewState, body = "", { by = "maintainer", comments = [] as InlineComment[] } = {}) {
    if (by === this.author && state !== "COMMENTED") throw invalid("Can not approve your own pull request");
    const review = new Review(this, by, body, state);
    this.reviews.push(review);
    this.requestedReviewers.delete(by);
    for (const comment of comments) {
      const thread = new Thread(review, comment.path, comment.line);
      thread.reply(comment.body, by);
      this.threads.push(thread);
    }
    this.touch();
    return review;
  }

  /** False where the repository has no Copilot. */
  askCopilot(by: string) {
    if (!this.repo.copilot) return false;
    this.requestedReviewers.add(copilot);
    this.record("ReviewRequested", by, copilot);
    const answer = this.repo.copilot(this);
    if (answer) this.review("COMMENTED", answer.body, { by: copilot, comments: answer.comments });
    return true;
  }

  /** Each writer's latest approval or request for changes. */
  get opinions() {
    const opinions = this.reviews.filter((review) => review.state !== "COMMENTED" && this.repo.canWrite(review.author));
    return [...new Map(opinions.map((review) => [review.author, review])).values()];
  }
}
