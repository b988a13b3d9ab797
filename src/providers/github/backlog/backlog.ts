import { UserError } from "../../../errors.ts";
import type { Backlog } from "../../../model/ports/source.ts";
import type { Attempt, Escalation } from "../../../model/progress.ts";
import { type Brief, closedNoteId, type Commit, openChange, type Task } from "../../../model/task.ts";
import { isPerson } from "../trust/conversation.ts";
import { holdOnParent } from "./issue-holds.ts";
import type { Connection } from "../connect.ts";
import { IssueWriter } from "../write/issue-writer.ts";
import { postOnce } from "../write/task-comment.ts";
import { BLOCKED, hasLabel, isUrgent, NEEDS_REVIEW } from "../../shared/labels.ts";
import { nameOf } from "../../shared/issue-links.ts";
import { keyOf, numberOfKey } from "../branch-names.ts";
import { Briefs } from "./briefs.ts";
import { DependencyResolver } from "./dependencies.ts";
import type { AssessedIssue } from "./issue-to-task.ts";
import type { IssueCache } from "./issue-cache.ts";
import type { IssueScope } from "./scope.ts";
import { CacheRefresher } from "./cache-refresh.ts";

const byUrgency = ({ issue: a }: AssessedIssue, { issue: b }: AssessedIssue): number =>
  Number(isUrgent(b)) - Number(isUrgent(a)) || a.number - b.number;

export class IssueBacklog implements Backlog {
  readonly #briefs: Briefs;
  readonly #dependencies: DependencyResolver;
  readonly #refresher: CacheRefresher;
  readonly #writer: IssueWriter;

  /** `startOfTarget` gives the commit that stands in for a target branch that does not exist yet. */
  constructor(
    private readonly connection: Connection,
    private readonly scope: IssueScope,
    private readonly cache: IssueCache,
    private readonly startOfTarget: () => Promise<Commit>,
  ) {
    this.#briefs = new Briefs(connection);
    this.#dependencies = new DependencyResolver(connection, cache);
    this.#refresher = new CacheRefresher(connection, scope, cache, this.#dependencies);
    this.#writer = new IssueWriter(connection);
  }

  async list(recheck: readonly string[]): Promise<Task[]> {
    await this.#refresher.catchUp(recheck.flatMap((key) => numberOfKey(key) ?? []));
    return this.#tasksOf(this.cache.entries.sort(byUrgency));
  }

  async read(key: string): Promise<Task | undefined> {
    const number = numberOfKey(key);
    const entry = number && (await this.cache.read(number));
    return entry ? (await this.#tasksOf([entry]))[0] : undefined;
  }

  async brief(task: Task): Promise<Brief> {
    const entry = await this.cache.detailsOf(task);
    if (!entry.admitted)
      throw new UserError(`${task.name} is no longer admitted.`, "See `ralph status`.", { concernsOneTask: true });
    return this.#briefs.of(entry);
  }

  async unblock(task: Task): Promise<void> {
    const { hold, change, id } = task;
    if (change?.flagged) await this.#writer.unlabel(change.number, NEEDS_REVIEW);
    if (hold?.kind === "blocked" || hold?.kind === "answered") await this.#writer.unlabel(Number(id), BLOCKED);
    this.cache.expectWrite(task, (entry) => !hasLabel(entry.issue, BLOCKED) && !entry.change?.flagged);
  }

  /** Comments before labelling, since Ralph may itself remove a `blocked` that has no escalation comment. */
  async escalate(task: Task, escalation: Escalation, history: readonly Attempt[]): Promise<void> {
    const { connection, cache } = this;
    const { change, id } = task;
    const open = openChange(task);
    const onChange = change && (open || escalation.id === closedNoteId(change.number));
    const { issue, trust } = await cache.detailsOf(task);
    const author = isPerson(issue.author)
      ? { login: issue.author, isMaintainer: trust.isMaintainer(issue.author) }
      : undefined;
    const body = connection.wording.escalation(task, escalation, history, author);
    await postOnce(connection, cache, task, { id: escalation.id, number: onChange ? change.number : Number(id), body });
    await this.#writer.label(Number(id), BLOCKED);
    if (open) await this.#writer.label(open.number, NEEDS_REVIEW);
    cache.expectWrite(task, (entry) => hasLabel(entry.issue, BLOCKED));
  }

  async close(task: Task): Promise<void> {
    await this.#writer.update(Number(task.id), { state: "closed", state_reason: "completed" });
    this.cache.expectWrite(task, (entry) => entry.issue.closed);
  }

  /** Leaves no comment: the revert's pull request says why, and GitHub links that to the issue. */
  async reopen(task: Task): Promise<void> {
    await this.#writer.update(Number(task.id), { state: "open", state_reason: "reopened" });
    this.cache.expectWrite(task, (entry) => !entry.issue.closed);
  }

  async #tasksOf(entries: AssessedIssue[]): Promise<Task[]> {
    const { scope, cache } = this;
    const head = async (): Promise<Commit> => cache.target.tip?.commit ?? this.startOfTarget();
    const dependencyOn = await this.#dependencies.resolve(
      entries.flatMap(({ dependencies }) => dependencies),
      head,
    );
    const target = { name: scope.target, head: await head() };
    const childrenByParent = cache.childrenByParent();
    return entries.map((entry) => {
      const { issue, revision, branch, change, merges } = entry;
      const { number, title, url, closed } = issue;
      const parts = childrenByParent.get(number);
      const hold = parts && entry.hold?.kind !== "ignored" ? holdOnParent(scope, [...parts]) : entry.hold;
      const omissions = hold?.kind === "ignored" ? [] : this.#briefs.omissionsOf(entry);
      const dependencies = entry.dependencies.map(dependencyOn);
      const names = { key: keyOf(number), id: String(number), name: nameOf(issue), title, url };
      const inAnyOrder = !isUrgent(issue);
      return { ...names, closed, inAnyOrder, revision, hold, omissions, dependencies, target, branch, change, merges };
    });
  }
}
