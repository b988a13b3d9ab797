import { UserError } from "../../../errors.ts";
import type { Backlog } from "../../../model/ports/source.ts";
import { type Attempt, type Escalation, unreported } from "../../../model/progress.ts";
import type { Brief, Commit, Task } from "../../../model/task.ts";
import { oneLine } from "../../../text/bound.ts";
import { fingerprint } from "../../../text/names.ts";
import { escalationComments, recordEscalation, escalationText } from "../forge/escalation.ts";
import { branchOf, mergesOf, readChangeState, readRefs, type RefSnapshot } from "../forge/change-state.ts";
import type { LocalContext } from "../forge/context.ts";
import { recordMerged } from "../forge/forge.ts";
import { isBareFailure, peoplesNotes } from "../formats/history.ts";
import type { CatalogPlan, CatalogTask } from "./catalog.ts";
import { backgroundOf, type DocumentReader, type PlanDocument } from "./documents.ts";
import { exclusionOf, holdForEdit, holdOn, textFingerprint } from "./holds.ts";
import type { StatusUpdate, TaskFileWriter } from "./task-file-writer.ts";

/** The tasks that a run is to work on, out of all that its files have. */
export interface SelectedTasks {
  at(head: Commit): Promise<CatalogTask[]>;
  /** All tasks, selected or not, of the files with uncommitted edits, as they are on disk. `path` limits it to one file. */
  edited(head: Commit, path?: string): Promise<CatalogTask[]>;
  has(task: CatalogTask): boolean;
  /** The flags with which `ralph resume` finds these tasks, each with a space before it. */
  resumeFlags: string;
}

export class FileBacklog implements Backlog {
  constructor(
    private readonly context: LocalContext,
    private readonly selected: SelectedTasks,
    private readonly documents: DocumentReader,
    private readonly writer: TaskFileWriter,
  ) {}

  async list(): Promise<Task[]> {
    const refs = await readRefs(this.context);
    const [committed, edited] = [await this.selected.at(refs.head), await this.selected.edited(refs.head)];
    const added = edited.filter(({ key }) => !committed.some((task) => task.key === key));
    const needsTidying = ({ change, branch }: Task): boolean =>
      branch.head !== undefined && (change?.state === "merged" || change?.basis?.reversal !== undefined);
    const tasks = await this.#toTasks(committed, edited, refs);
    return [...tasks.filter((task) => !task.closed || needsTidying(task)), ...this.#toHeldTasks(added, refs.head)];
  }

  async read(key: string): Promise<Task | undefined> {
    const refs = await readRefs(this.context);
    const task = (await this.selected.at(refs.head)).find((other) => other.key === key);
    const edited = await this.selected.edited(refs.head, task?.parent.path);
    const tasks = task ? await this.#toTasks([task], edited, refs) : this.#toHeldTasks(edited, refs.head);
    return tasks.find((other) => other.key === key);
  }

  async brief({ key, name }: Task): Promise<Brief> {
    const { progress, records, instructions } = this.context;
    const task = await this.#find(key);
    if (!task) throw new Error(`${name} is no longer in its file.`);
    const { item, parent } = task;
    const spec = await this.documents.spec(task);
    const background = backgroundOf(parent.plan.body, await this.documents.besidePlan(parent));
    // The engine already tells the agent about attempts that this clone has saved, so those entries are left out.
    const remembered = (await progress.load(key)).history.length > 0;
    const history = (item.history ?? []).filter((text) => !(remembered && isBareFailure(text)));
    const earlier =
      history.length > 0
        ? history.map((text) => ({ role: "history", text }) as const)
        : escalationComments(await records.load(key));
    const { answers } = await instructions.load(key);
    const parts = [
      item.body,
      item.partOf && `It is a part of: ${item.partOf}`,
      typeof spec === "string" ? spec : spec.text,
    ];
    return {
      body: parts.filter(Boolean).join("\n\n").trim(),
      parent: { title: parent.plan.title || parent.name, body: background },
      comments: [...earlier, ...answers.map((text) => ({ role: "maintainer", text }) as const)],
    };
  }

  unblock(task: Task): Promise<void> {
    return this.context.records.lift(task.key);
  }

  /** Writes the file first, and puts the hold in the record only if the file cannot say `blocked`. */
  async escalate({ key }: Task, escalation: Escalation, history: readonly Attempt[]): Promise<void> {
    const { written } = await this.writer.record(key, { status: "blocked", text: escalationText(escalation), history });
    const task = written ? undefined : await this.#find(key);
    await recordEscalation(this.context, key, escalation, task && textFingerprint(task));
  }

  async close(task: Task): Promise<void> {
    const { records, progress } = this.context;
    const text = (await records.load(task.key)).change?.summary ?? "";
    const history = unreported((await progress.load(task.key)).history);
    await this.#markAfterMerge(task, { status: "done", text, history });
  }

  reopen(task: Task, why: string): Promise<void> {
    return this.#markAfterMerge(task, { status: "todo", text: why, history: [], reopens: true });
  }

  async #markAfterMerge(task: Task, update: StatusUpdate): Promise<void> {
    const outcome = await this.writer.record(task.key, update);
    if (outcome.kind !== "done") {
      const { why, next } = outcome.kind === "refused" ? outcome : { why: "The branch keeps moving.", next: "" };
      throw new UserError(
        `${task.name} is ${update.reopens ? "reverted" : "merged"}, and could not be marked as ${update.status}. ${why}`,
        `${next} Run Ralph again.`.trim(),
      );
    }
    await recordMerged(this.context, task);
  }

  async #find(key: string): Promise<CatalogTask | undefined> {
    return (await this.selected.at(await this.context.target.head())).find((task) => task.key === key);
  }

  /** Uncommitted tasks may be half typed, so they are held. They are listed so that the run does not end as finished. */
  #toHeldTasks(uncommitted: readonly CatalogTask[], head: Commit): Task[] {
    return uncommitted
      .filter((task) => this.selected.has(task) && task.item.status !== "done" && !exclusionOf(task))
      .map((task) => ({
        ...namesOf(task),
        revision: textFingerprint(task),
        closed: false,
        hold: {
          kind: "person",
          why: "It is not committed yet.",
          next: `Commit ${task.parent.path}, or run Ralph again.`,
        },
        dependencies: [],
        target: { name: this.context.target.name, head },
        branch: { name: branchOf(task.key), spent: false },
      }));
  }

  async #toTasks(
    committed: readonly CatalogTask[],
    edited: readonly CatalogTask[],
    refs: RefSnapshot,
  ): Promise<Task[]> {
    const { records, instructions, target } = this.context;
    const [loadRecord, loadInstructions] = await Promise.all([records.loader(), instructions.loader()]);
    const documents = new Map<CatalogPlan, PlanDocument[]>();
    const tasks: Task[] = [];
    for (const task of committed) {
      const { key, item, parent, dependencies } = task;
      const closed = item.status === "done";
      const [record, { hold: held, answers }] = [await loadRecord(key), await loadInstructions(key)];
      const { branch, change, doneOn } = await readChangeState(this.context, refs, { key, closed, record });
      const isOver = closed || (change?.state === "merged" && change.basis?.reversal?.kind !== "revert");
      const facts = {
        record,
        held,
        doneOn,
        resumeFlags: this.selected.resumeFlags,
        featureBranch: target.feature?.branch,
      };
      if (!closed && !documents.has(parent)) documents.set(parent, await this.documents.besidePlan(parent));
      tasks.push({
        ...namesOf(task),
        revision: closed ? "" : await this.#revision(task, documents.get(parent) ?? [], answers),
        closed,
        hold: isOver ? undefined : (holdOn(task, facts) ?? holdForEdit(task, edited)),
        dependencies,
        target: { name: target.name, head: refs.head },
        branch,
        change,
        merges: mergesOf(record),
      });
    }
    return tasks;
  }

  /** Covers all that people wrote for the agent, and nothing that changes when Ralph marks a task. */
  async #revision(task: CatalogTask, documents: readonly PlanDocument[], answers: readonly string[]): Promise<string> {
    const { item, parent } = task;
    const spec = await this.documents.spec(task);
    const own = [item.title, item.body, item.partOf ?? "", typeof spec === "string" ? spec : ""];
    const background = [parent.plan.title, parent.plan.body, ...documents.map(({ text }) => text)];
    return fingerprint(...own, ...background, ...(item.history ?? []).flatMap(peoplesNotes), ...answers);
  }
}

const namesOf = ({ key, name, item }: CatalogTask): Pick<Task, "key" | "id" | "name" | "title"> => ({
  key,
  id: item.id,
  name,
  title: oneLine(item.title, 200),
});
