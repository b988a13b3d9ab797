import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Git } from "../../../git/git.ts";
import { readAuthorMessage, withoutNoticed } from "../../../model/answer.ts";
import type { Landing, Pushed } from "../../../model/ports/source.ts";
import type { Attempt } from "../../../model/progress.ts";
import type { Commit, Tree } from "../../../model/task.ts";
import { bound, oneLine } from "../../../text/bound.ts";
import { creditsIn } from "../../../git/sign-off.ts";
import { withTrailers } from "../../../text/commit-message.ts";
import { inertText } from "../../../text/inert.ts";
import type { BranchUpdate } from "../forge/merge-with-edits.ts";
import type { BuildLanding } from "../forge/forge.ts";
import type { StoredChange } from "../forge/records.ts";
import type { LocalContext } from "../forge/context.ts";
import { FAILED, type HistoryEntry } from "../formats/history.ts";
import type { WrittenStatus } from "../formats/plan.ts";
import { withStatus } from "../formats/task-file.ts";
import { tasksOf, type CatalogTask } from "./catalog.ts";
import { listBlobs } from "./file-content.ts";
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

/** Writes tasks' statuses into their files. It always starts from the newest text, so that lanes never conflict. */
export class TaskFileWriter {
  constructor(
    private readonly context: LocalContext,
    private readonly reader: TaskFileReader,
  ) {}

  /** Makes one commit with the work, and a second on top of it that marks the task as done, unless it is a revert. */
  async buildLanding(
    key: string,
    { tree, target, head, history }: Landing,
    { summary, message, basis }: StoredChange,
  ): ReturnType<BuildLanding> {
    const task = await this.#find(key, target);
    if (!task) return undefined;
    const { git, repository } = this.context;
    const trailers = [`Task: ${this.#inert(oneLine(task.name, 200))}`, ...(await creditsIn(git, target, head))];
    const commit = await repository.sign({ tree, parents: [target] }, withTrailers(message, trailers));
    const isRevert = basis?.reversal?.kind === "revert";
    if (isRevert || this.reader.outsideGit.includes(task.parent.path)) return { commit, tip: commit };
    return { commit, ...(await this.#commit(task, commit, { status: "done", text: summary, history })) };
  }

  /** Takes back Ralph's own escalation. A task that a person blocked stays blocked. */
  async resume(key: string): Promise<void> {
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

  /** Does nothing if the task has the status already, or its format cannot express it. `written`: the file has it. */
  async record(key: string, update: StatusUpdate): Promise<Pushed & { written?: boolean }> {
    for (let tries = 1; ; tries++) {
      let written = false;
      const outcome = await this.context.target.advance(async (head) => {
        const task = await this.#find(key, head);
        written = task?.item.mark(update.status) !== undefined;
        if (
          !task ||
          !written ||
          task.item.status === update.status ||
          (task.item.status === "done") !== Boolean(update.reopens)
        )
          return { tip: head };
        if (!this.reader.outsideGit.includes(task.parent.path)) return this.#commit(task, head, update);
        await writeFileAtomic(
          resolve(this.context.project.root, task.parent.path),
          this.#updatedText(task, update, Date.now()),
        );
        return { tip: head };
      });
      if (outcome.kind !== "moved" || tries === TRIES)
        return { ...outcome, written: written && outcome.kind === "done" };
    }
  }

  async #find(key: string, commit: Commit): Promise<CatalogTask | undefined> {
    return tasksOf(await this.reader.catalog(commit)).find((task) => task.key === key);
  }

  async #commit(task: CatalogTask, parent: Commit, update: StatusUpdate): Promise<BranchUpdate> {
    const [{ path }, now] = [task.parent, Date.now()];
    const tree = await treeWith(this.context.git, parent, path, this.#updatedText(task, update, now));
    const subject = `Mark ${this.#inert(oneLine(task.name, 200))} as ${update.status}`;
    const reapply = async (): Promise<string | undefined> => {
      const edited = (await this.reader.edited()).find(({ key }) => key === task.key);
      // If the user edited this task itself, the work may no longer be what they want.
      const isAlike = edited?.item.status === task.item.status && textFingerprint(edited) === textFingerprint(task);
      return isAlike ? this.#updatedText(edited, update, now) : undefined;
    };
    return {
      tip: await this.context.repository.sign({ tree, parents: [parent] }, subject),
      taskFile: { path, reapply },
    };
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

  #inert(text: string): string {
    return inertText(this.context.project.secrets.redact(text));
  }
}

/** The commit's tree with other text in one file. It uses a temporary index, and leaves the user's alone. */
async function treeWith(git: Git, commit: Commit, path: string, text: string): Promise<Tree> {
  const folder = await mkdtemp(join(tmpdir(), "ralph-index-"));
  try {
    const options = { env: { GIT_INDEX_FILE: resolve(folder, "index") } };
    const [old] = await listBlobs(git, commit, [path]);
    const id = await git.run(["hash-object", "-w", "--stdin"], { input: text });
    await git.run(["read-tree", "--no-sparse-checkout", commit], options);
    await git.run(["update-index", "--add", "--cacheinfo", old?.mode ?? "100644", id, path], options);
    return await git.run(["write-tree"], options);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
