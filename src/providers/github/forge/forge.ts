import { readPullTemplates } from "../../../git/project-conventions.ts";
import type { Description } from "../../../model/description.ts";
import type { Forge, Landing, Merged, Pushed } from "../../../model/ports/source.ts";
import type { OwnNote } from "../../../model/progress.ts";
import type { TaskMerge } from "../../../model/target.ts";
import type { Basis, Commit, Task } from "../../../model/task.ts";
import type { AssessedIssue } from "../backlog/issue-to-task.ts";
import type { IssueCache } from "../backlog/issue-cache.ts";
import { ignoreStatus, isRefusal } from "../client/faults.ts";
import type { Connection } from "../connect.ts";
import { Dequeue, ResolveThread } from "../graphql/operations.ts";
import type { TargetHistory } from "../target/history.ts";
import { merge } from "./merge.ts";
import { COPILOT } from "./notes.ts";
import { withTemplate } from "./pull-template.ts";
import { editedPullText, newPullText } from "./pull-text.ts";
import { postOnce } from "../write/task-comment.ts";
import { markPullReady, openPull, retargetPulls, updatePull } from "./pulls.ts";

/** Keeps each change as a pull request. Branches move by `git push`, a compare-and-swap that spends no rate limit. */
export class PullForge implements Forge {
  constructor(
    private readonly connection: Connection,
    private readonly cache: IssueCache,
    private readonly history: TargetHistory,
  ) {}

  fetch(commits: readonly Commit[]): Promise<void> {
    return this.connection.refs.fetch(commits);
  }

  async push(task: Task, commit: Commit | undefined, hurry?: AbortSignal): Promise<Pushed> {
    const { name, head } = task.branch;
    const pushed = await this.connection.refs.update(`refs/heads/${name}`, commit, head, hurry);
    if (pushed.kind === "done" && commit !== head) this.cache.expectWrite(task, ({ branch }) => branch.head !== head);
    return pushed;
  }

  async open(task: Task, description: Description & { evidence?: string }, basis?: Basis): Promise<void> {
    await this.fetch([task.target.head]);
    const templates = basis?.reversal ? [] : await readPullTemplates(this.connection.git, task.target.head);
    const { issue } = await this.cache.detailsOf(task);
    const fitted = { ...description, ...withTemplate(description, templates) };
    const { number } = await openPull(this.connection, this.connection.repository, {
      branch: task.branch.name,
      base: task.target.name,
      ...newPullText(this.connection.wording, { ...task, body: issue.body }, fitted, basis),
      draft: true,
    });
    this.cache.expectWrite(task, ({ pull }) => pull?.number === number);
  }

  async describe(task: Task, parts: Partial<Description>): Promise<void> {
    // GitHub cannot make an edit conditional, and a person may have edited the text during the gate, so it is read anew.
    const { issue, pull } = (await this.cache.readNow(task)) ?? {};
    if (!issue || !pull || pull.closed) return;
    const { title, body } = editedPullText(this.connection.wording, { ...task, body: issue.body }, pull, parts);
    if (title === pull.title && body === pull.body) return;
    await updatePull(this.connection, pull.number, { ...(title !== pull.title && { title }), body });
    this.cache.expectWrite(task, ({ pull: now }) => now?.body !== pull.body || now.title !== pull.title);
  }

  async post(task: Task, note: OwnNote): Promise<void> {
    const { number } = await this.cache.pullOf(task);
    const body = this.connection.wording.note(note);
    await postOnce(this.connection, this.cache, task, { id: note.id, number, body });
    if (note.kind === "response") await this.#resolveCopilotsThreads(task, note.answers);
  }

  async markReady(task: Task): Promise<void> {
    const { id } = await this.cache.pullOf(task);
    const isReady = (entry: AssessedIssue | undefined): boolean => !entry?.pull?.isDraft || entry.pull.closed;
    const mergeable = await markPullReady(this.connection, id, async () => isReady(await this.cache.readNow(task)));
    this.cache.expectWrite(task, isReady);
    // The read can be skipped because only a wait or a landing can follow, and each starts with a fresh read.
    if (task.change && mergeable === task.change.head) {
      await this.cache.primeNextRead(task, { ...task.change, draft: false, mergeability: "clear" });
    }
  }

  async merge(task: Task, landing: Landing): Promise<Merged> {
    const merged = await merge(this.connection, this.cache, task, landing);
    if (merged.kind === "merged" && task.change) {
      // This overlaps the read that follows. That read fetches the commit too, and reports a failure.
      this.fetch([merged.commit]).catch(() => {});
      const { number, url, basis } = task.change;
      const commits = { commit: merged.commit, before: landing.target };
      this.history.expectMerge({ key: task.key, name: task.name, number, url, ...commits, reversal: basis?.reversal });
    }
    return merged;
  }

  async dequeue(task: Task): Promise<void> {
    const { id } = await this.cache.pullOf(task);
    // GitHub refuses where the pull request has left the queue meanwhile, and the next read shows what became of it.
    await this.connection.client
      .write(({ graphql }) => graphql(Dequeue, { id }))
      .catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
      });
    this.cache.expectWrite(task, ({ pull }) => !pull?.isInMergeQueue);
  }

  async withdraw(task: Task): Promise<void> {
    const { number } = await this.cache.pullOf(task);
    // GitHub refuses where a person has merged it meanwhile, which the next read shows.
    await updatePull(this.connection, number, { state: "closed" }).catch(ignoreStatus(422));
    this.cache.expectWrite(task, ({ pull }) => pull?.closed ?? true);
  }

  mergesSince(commit: Commit): Promise<TaskMerge[]> {
    return this.history.mergesSince(commit);
  }

  async deleteBranch(task: Task, beforePush?: () => void, hurry?: AbortSignal): Promise<void> {
    const { isBaseOfPulls } = await this.cache.detailsOf(task);
    const base = task.change?.base ?? task.target.name;
    let refusal = isBaseOfPulls ? await retargetPulls(this.connection, task.branch.name, base) : undefined;
    if (!refusal) {
      beforePush?.();
      const pushed = await this.push(task, undefined, hurry);
      if (pushed.kind !== "refused") return;
      refusal = pushed.why;
    }
    this.connection.options.emit({ type: "notice", level: "warn", task: task.key, text: refusal });
    this.cache.keepBranch(task);
  }

  /** Copilot reads no replies, so its threads would block the merge for ever. People's threads are theirs to resolve. */
  async #resolveCopilotsThreads(task: Task, answered: readonly string[]): Promise<void> {
    if (!(await this.cache.rules()).resolvedThreads) return;
    for (const { id, resolved, review = "", comments } of (await this.cache.pullOf(task)).threads) {
      if (resolved || !answered.includes(review) || comments.some(({ by }) => by !== COPILOT)) continue;
      await this.connection.client.write(({ graphql }) => graphql(ResolveThread, { id })).catch(ignoreStatus(403, 404));
    }
  }
}
