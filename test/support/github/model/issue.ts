import type { Repository } from "./repository.ts";
import { checkBody, invalid } from "./site.ts";

export interface Event {
  type:
    | "Labeled"
    | "Unlabeled"
    | "Closed"
    | "Reopened"
    | "RenamedTitle"
    | "CrossReferenced"
    | "ReadyForReview"
    | "ConvertToDraft"
    | "ReviewRequested";
  actor: string;
  at: string;
  /** The label, the reviewer or the previous title. */
  subject?: string;
  /** Where the reference was made. */
  source?: Topic;
}

/** Text that its author, or a maintainer, can edit later. */
export class Writing {
  readonly id: number;
  readonly createdAt: string;
  readonly edits: { editor: string; at: string }[] = [];
  updatedAt: string;

  constructor(
    readonly repo: Repository,
    readonly author: string,
    public body: string,
  ) {
    checkBody(body);
    this.id = repo.site.register(this);
    this.createdAt = this.updatedAt = repo.site.now();
  }

  edit(body: string, by = this.author) {
    this.body = checkBody(body);
    this.touch();
    this.edits.push({ editor: by, at: this.updatedAt });
  }

  touch() {
    this.updatedAt = this.repo.site.now();
  }
}

export class Comment extends Writing {
  constructor(
    readonly topic: Topic,
    author: string,
    body: string,
  ) {
    super(topic.repo, author, body);
  }

  override touch() {
    super.touch();
    this.topic.touch();
  }
}

/** What issues and pull requests have in common. */
export abstract class Topic extends Writing {
  abstract readonly url: string;
  readonly number: number;
  readonly comments: Comment[] = [];
  readonly events: Event[] = [];
  labels: string[] = [];
  state: "open" | "closed" | "merged" = "open";
  closedAt?: string;

  constructor(
    repo: Repository,
    author: string,
    public title: string,
    body: string,
  ) {
    if (!title.trim() || title.length > 256) throw invalid("Title must have 1 to 256 characters");
    super(repo, author, body);
    this.number = repo.topics.push(this);
    this.#refer(body, author);
  }

  comment(body: string, by = "maintainer") {
    const comment = new Comment(this, by, body);
    this.comments.push(comment);
    this.#refer(body, by);
    this.touch();
    return comment;
  }

  label(name: string, by = "maintainer") {
    const label = this.repo.findLabel(name) ?? this.repo.createLabel(name);
    if (this.labels.includes(label.name)) return;
    this.labels.push(label.name);
    this.record("Labeled", by, label.name);
  }

  unlabel(name: string, by = "maintainer") {
    const label = this.repo.findLabel(name);
    if (!label || !this.labels.includes(label.name)) return false;
    this.labels = this.labels.filter((other) => other !== label.name);
    this.record("Unlabeled", by, label.name);
    return true;
  }

  rename(title: string, by = this.author) {
    if (title !== this.title) this.record("RenamedTitle", by, this.title);
    this.title = title;
  }

  close(by = "maintainer") {
    if (this.state !== "open") return;
    this.state = "closed";
    this.closedAt = this.repo.site.now();
    this.record("Closed", by);
  }

  reopen(by = "maintainer") {
    if (this.state !== "closed") return;
    this.state = "open";
    this.closedAt = undefined;
    this.record("Reopened", by);
  }

  record(type: Event["type"], actor: string, subject?: string) {
    this.touch();
    this.events.push({ type, actor, subject, at: this.updatedAt });
  }

  /** A reference shows in the other's timeline, and does not count as an update to it. */
  #refer(text: string, actor: string) {
    for (const [, number] of text.matchAll(/\B#(\d+)/g)) {
      const { events } = this.repo.topics[Number(number) - 1] ?? {};
      if (events?.some((event) => event.source === this)) continue;
      events?.push({ type: "CrossReferenced", actor, source: this, at: this.repo.site.now() });
    }
  }
}

export class Issue extends Topic {
  readonly url = `${this.repo.url}/issues/${this.number}`;
  readonly blockedBy: Issue[] = [];
  readonly subIssues: Issue[] = [];
  assignees: string[] = [];
  parent?: Issue;
  stateReason?: string;

  /** The pull requests from Ralph's branch for it, oldest first. */
  get pulls() {
    return this.repo.pulls.filter((pull) => pull.headRef === `ralph/issue-${this.number}`);
  }

  /** The latest of them. */
  get pull() {
    return this.pulls.at(-1)!;
  }

  addBlocker(blocker: Issue) {
    if (this.blockedBy.includes(blocker)) throw invalid("Target issue has already been taken");
    this.blockedBy.push(blocker);
  }

  addSubIssue(child: Issue) {
    if (child.parent)
      throw invalid("Issue may not contain duplicate sub-issues and Sub issue may only have one parent");
    child.parent = this;
    this.subIssues.push(child);
  }

  override close(by?: string, reason = "COMPLETED") {
    if (this.state === "open") this.stateReason = reason;
    super.close(by);
  }

  override reopen(by?: string) {
    if (this.state === "closed") this.stateReason = "REOPENED";
    super.reopen(by);
  }
}
