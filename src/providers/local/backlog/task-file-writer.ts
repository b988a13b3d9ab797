import { resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { creditsIn } from "../../../git/sign-off.ts";
import { editTree, toBytes } from "../../../git/trees.ts";
import { readAuthorMessage, withoutNoticed } from "../../../model/answer.ts";
import type { Pushed } from "../../../model/ports/source.ts";
import type { Attempt } from "../../../model/progress.ts";
import type { Commit } from "../../../model/task.ts";
import { bound, oneLine } from "../../../text/bound.ts";
import { withTrailers } from "../../../text/commit-message.ts";
import { inertText } from "../../../text/inert.ts";
import type { BranchUpdate } from "../forge/merge-with-edits.ts";
import type { BuildLanding } from "../forge/forge.ts";
import type { LocalContext } from "../forge/context.ts";
import { FAILED, type HistoryEntry } from "../formats/history.ts";
import type { PlanItem, WrittenStatus } from "../formats/plan.ts";
import { withStatus } from "../formats/task-file.ts";
import { tasksOf, type CatalogTask } from "./catalog.ts";
import { textFingerprint } from "./holds.ts";
import type { TaskFileReader } from "./task-file-reader.ts";

const TRIES = 5;
const HISTORY_ENTRY_LIMIT = 2000;
const OUTCOMES: Record<WrittenStatus, string> = { done: "Completed", blocked: "Blocked", todo: "Resumed" };

/** How a task ended, for its file. */
export interface StatusUpdate {
  status: WrittenStatus;
  text: string;
  history: readonly Attempt[];
  /** The task is done, and its work has been reverted. No other update changes a task that is done. */
  reopens?: boolean;
}

const isDue = ({ status, reopens = false }: StatusUpdate, item: PlanItem): boolean =>
  item.status !== status && (item.status === "done") === reopens;

/** Writes tasks' statuses into their files. It always starts from the newest text, so that lanes never conflict. */
export class TaskFileWriter {
  constructor(
    private readonly context: LocalContext,
    private readonly reader: TaskFileReader,
  ) {}

  /** Makes one commit with the work, and a second on top of it that marks the task as done, unless it is a revert. */
  readonly buildLanding: BuildLanding = async (
    { key },
    { tree, target, head, history },
    { summary, message, basis },
  ) => {
    const task = await this.#find(key, target);
    if (!task) return undefined;
    const { git, repository } = this.context;
    const trailers = [`Task: ${this.#nameInCommit(task)}`, ...(await creditsIn(git, target, head))];
    const commit = await repository.sign({ tree, parents: [target] }, withTrailers(message, trailers));
    const isRevert = basis?.reversal?.kind === "revert";
    if (isRevert || this.reader.outsideGit.includes(task.parent.path)) return { commit, tip: commit };
    const update = { status: "done", text: summary, history } as const;
    return { commit, ...(await this.#commit(task, { readFrom: target, parent: commit }, update)) };
  };

  /** Takes back Ralph's own escalation. A task that a person blocked stays blocked. */
  async liftEscalation(key: string): Promise<void> {
    const { records } = this.context;
    if (!(await records.load(key)).escalation) return;
    await records.lift(key);
    await this.unblock(key);
  }

  /** Sets a blocked task back to `todo`. A PRD's History gets the `answer`, so that other clones have it too. */
  async unblock(key: string, answer = ""): Promise<Pushed> {
    const task = await this.#find(key, await this.context.target.head());
    if (task?.item.status !== "blocked") return { kind: "done" };
    return this.record(key, { status: "todo", text: answer, history: [] });
  }

  /**
   * Does nothing if the task has the status already, or its format cannot express it. `written` is false in the
   * latter case, and where the branch could not be moved.
   */
  async record(key: string, update: StatusUpdate): Promise<Pushed & { written?: boolean }> {
    for (let tries = 1; ; tries++) {
      let canMark = false;
      const outcome = await this.context.target.advance(async (head) => {
        const task = await this.#find(key, head);
        canMark = task?.item.mark(update.status) !== undefined;
        if (!task || !canMark || !isDue(update, task.item)) return { tip: head };
        const { path } = task.parent;
        if (!this.reader.outsideGit.includes(path)) return this.#commit(task, { readFrom: head, parent: head }, update);
        await writeFileAtomic(resolve(this.context.project.root, path), this.#updatedText(task, update, Date.now()));
        return { tip: head };
      });
      if (outcome.kind !== "moved" || tries === TRIES)
        return { ...outcome, written: canMark && outcome.kind === "done" };
    }
  }

  async #find(key: string, commit: Commit): Promise<CatalogTask | undefined> {
    return tasksOf(await this.reader.catalog(commit)).find((task) => task.key === key);
  }

  /** Commits the task's new status on top of `parent`. `readFrom` is the commit in which the task was found. */
  async #commit(
    task: CatalogTask,
    { readFrom, parent }: { readFrom: Commit; parent: Commit },
    update: StatusUpdate,
  ): Promise<BranchUpdate> {
    const { git, repository } = this.context;
    const [{ path }, now] = [task.parent, Date.now()];
    const { mode = "100644" } = (await this.reader.filesAt(readFrom)).find((file) => file.path === path) ?? {};
    const blob = await git.run(["hash-object", "-w", "--stdin"], { input: this.#updatedText(task, update, now) });
    const tree = await editTree(git, parent, new Map([[toBytes(path), `${mode} ${blob}`]]));
    const subject = `Mark ${this.#nameInCommit(task)} as ${update.status}`;
    const reapply = async (): Promise<string | undefined> => {
      const edited = (await this.reader.edited(readFrom, path)).find(({ key }) => key === task.key);
      // If the user edited this task itself, the work may no longer be what they want.
      const isAlike = edited?.item.status === task.item.status && textFingerprint(edited) === textFingerprint(task);
      return isAlike ? this.#updatedText(edited, update, now) : undefined;
    };
    return { tip: await repository.sign({ tree, parents: [parent] }, subject), taskFile: { path, reapply } };
  }

  #updatedText({ item, parent }: CatalogTask, { status, text, history, reopens }: StatusUpdate, now: number): string {
    const entry = (at: number, outcome: string, ...texts: string[]): HistoryEntry => ({
      at,
      subject: item.id,
      outcome,
      text: bound(this.context.project.secrets.redact(texts.join("\n\n")).trim(), HISTORY_ENTRY_LIMIT),
    });
    // An agent's request for a person is quoted in the final entry, so it gets no entry of its own.
    const failures = history.flatMap(({ at, mode, summary, failure }) =>
      failure && failure.cause !== "blocked"
        ? [entry(at, `${FAILED} ${mode}, ${failure.cause}`, readAuthorMessage(summary).body, failure.text)]
        : [],
    );
    const last = entry(now, reopens ? "Reverted" : OUTCOMES[status], withoutNoticed(text));
    return withStatus(parent.file, item, status, [...failures, last]) ?? parent.file.edited([]);
  }

  #nameInCommit({ name }: CatalogTask): string {
    return inertText(this.context.project.secrets.redact(oneLine(name, 200)));
  }
}
