import type { Backlog } from "../../../model/ports.ts";
import type { Attempt, Escalation } from "../../../model/progress.ts";
import { closedNoteId } from "../../../engine/route/task.ts";
import { type Brief, type Commit, openChange, type Task } from "../../../model/task.ts";
import type { Connection } from "../connect.ts";
import { Pen } from "../forge/comments-and-labels.ts";
import { BLOCKED, hasLabel, isUrgent, NEEDS_REVIEW } from "../labels.ts";
import { keyOf, nameOf, numberOfKey } from "../branch-names.ts";
import { Wording } from "../../shared/comment-wording.ts";
import type { Briefs } from "./brief.ts";
import { Dependencies } from "./dependencies.ts";
import type { Entry } from "./issue-to-task.ts";
import type { Mirror } from "./issue-cache.ts";
import type { Scope } from "./scope.ts";
import { Sync } from "./cache-refresh.ts";

interface Parts {
  connection: Connection;
  scope: Scope;
  mirror: Mirror;
  briefs: Briefs;
  /** The commit that stands for a target that does not exist. */
  absentTarget(): Promise<Commit>;
}

const byUrgency = ({ issue: a }: Entry, { issue: b }: Entry): number =>
  Number(isUrgent(b)) - Number(isUrgent(a)) || a.number - b.number;

export class IssueBacklog implements Backlog {
  readonly #parts: Parts;
  readonly #dependencies: Dependencies;
  readonly #sync: Sync;
  readonly #pen: Pen;

  constructor(parts: Parts) {
    const { connection, scope, mirror } = parts;
    this.#parts = parts;
    this.#dependencies = new Dependencies(connection, mirror);
    this.#sync = new Sync(connection, scope, mirror, this.#dependencies);
    this.#pen = new Pen(connection, mirror);
  }

  async list(recheck: readonly string[]): Promise<Task[]> {
    await this.#sync.catchUp(recheck.flatMap((key) => numberOfKey(key) ?? []));
    return this.#tasksOf(this.#parts.mirror.entries.sort(byUrgency));
  }

  async read(key: string): Promise<Task | undefined> {
    const number = numberOfKey(key);
    const entry = number && (await this.#parts.mirror.read(number));
    return entry ? (await this.#tasksOf([entry]))[0] : undefined;
  }

  async brief(task: Task): Promise<Brief> {
    return this.#parts.briefs.of(await this.#parts.mirror.originOf(task));
  }

  async unblock(task: Task): Promise<void> {
    const { hold, change, id } = task;
    if (change?.flagged) await this.#pen.unlabel(change.number, NEEDS_REVIEW);
    if (hold?.kind === "blocked") await this.#pen.unlabel(Number(id), BLOCKED);
    this.#parts.mirror.wrote(task, (entry) => !hasLabel(entry.issue, BLOCKED) && !entry.change?.flagged);
  }

  /** The comment comes first: without it, the label would pass for one that Ralph may lift. */
  async escalate(task: Task, escalation: Escalation, history: readonly Attempt[]): Promise<void> {
    const { connection, mirror } = this.#parts;
    const { change, id } = task;
    const open = openChange(task);
    const onChange = change && (open || escalation.id === closedNoteId(change.number));
    const body = new Wording(connection.project.secrets).escalation(task, escalation, history);
    await this.#pen.comment(task, onChange ? change.number : Number(id), escalation.id, body);
    await this.#pen.label(Number(id), BLOCKED);
    if (open) await this.#pen.label(open.number, NEEDS_REVIEW);
    mirror.wrote(task, ({ issue }) => hasLabel(issue, BLOCKED));
  }

  async close(task: Task): Promise<void> {
    const { connection, mirror } = this.#parts;
    const issue = { ...connection.repository.at, issue_number: Number(task.id) };
    await connection.client.write(({ rest }) =>
      rest("PATCH /repos/{owner}/{repo}/issues/{issue_number}", {
        ...issue,
        state: "closed",
        state_reason: "completed",
      }),
    );
    mirror.wrote(task, (entry) => entry.issue.closed);
  }

  async #tasksOf(entries: Entry[]): Promise<Task[]> {
    const { scope, mirror } = this.#parts;
    const head = async (): Promise<Commit> => mirror.target.tip?.commit ?? this.#parts.absentTarget();
    const dependencyOn = await this.#dependencies.resolve(
      entries.flatMap(({ dependencies }) => dependencies),
      head,
    );
    const target = { name: scope.target, head: await head() };
    const children = new Map<number, Task["dependencies"]>();
    for (const { issue } of entries) {
      if (!issue.parent || issue.parent.repo || issue.closed) continue;
      const child = { key: keyOf(issue.number), name: nameOf(issue), state: "open" } as const;
      children.set(issue.parent.number, [...(children.get(issue.parent.number) ?? []), child]);
    }
    return entries.map((entry) => {
      const { issue, hold, branch, change } = entry;
      const { number, title, url, closed } = issue;
      const dependencies = [...entry.dependencies.map(dependencyOn), ...(children.get(number) ?? [])];
      const names = { key: keyOf(number), id: String(number), name: nameOf(issue) };
      return mirror.handOut({ ...names, title, url, closed, hold, dependencies, target, branch, change }, entry);
    });
  }
}
