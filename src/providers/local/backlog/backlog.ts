import { UserError } from "../../../errors.ts";
import type { Backlog } from "../../../model/ports/source.ts";
import { type Attempt, type Escalation, unreported } from "../../../model/progress.ts";
import type { Brief, Commit, Task } from "../../../model/task.ts";
import { oneLine } from "../../../text/bound.ts";
import { fingerprint } from "../../../text/names.ts";
import { escalationComments, recordEscalation, escalationText } from "../forge/escalation.ts";
import { recordMerged } from "../forge/forge.ts";
import { noInstructions } from "../forge/instructions.ts";
import { noRecord } from "../forge/records.ts";
import type { LocalContext } from "../forge/context.ts";
import { branchOf, mergesOf, readBranchRefs, readChangeState } from "../forge/change-state.ts";
import { historyOf, isBareFailure, peoplesNotes } from "../formats/history.ts";
import { type Catalog, tasksOf, type CatalogPlan, type CatalogTask } from "./catalog.ts";
import { holdOn, holdForEdit, exclusionOf, textFingerprint } from "./holds.ts";
import type { StatusUpdate, TaskFileWriter } from "./task-file-writer.ts";
import type { Selection } from "./find.ts";
import { backgroundOf, type PlanDocument, readPlanDocuments, readSpec } from "./documents.ts";

interface TaskFileView {
  catalogAt(head: Commit): Promise<Catalog>;
  /** The tasks of files that the user has edited since the run began. */
  edited(): Promise<CatalogTask[]>;
  /** The flags with which `ralph resume` finds these files, each with a space before it. */
  resumeFlags: string;
}

export class FileBacklog implements Backlog {
  constructor(
    private readonly context: LocalContext,
    private readonly files: TaskFileView,
    private readonly selection: Selection,
    private readonly writer: TaskFileWriter,
  ) {}

  async list(): Promise<Task[]> {
    const edited = await this.files.edited();
    const tasks = await this.#tasks(edited, () => true);
    const keys = new Set(tasks.map(({ key }) => key));
    return [
      ...tasks.filter(
        ({ closed, change, branch }) =>
          !closed || (branch.head && (change?.state === "merged" || change?.basis?.reversal)),
      ),
      ...(await this.#uncommitted(edited, (listed) => !keys.has(listed.key))),
    ];
  }

  async read(key: string): Promise<Task | undefined> {
    const wanted = (listed: CatalogTask): boolean => listed.key === key;
    const edited = await this.files.edited();
    return (await this.#tasks(edited, wanted))[0] ?? (await this.#uncommitted(edited, wanted))[0];
  }

  async brief(task: Task): Promise<Brief> {
    const listed = await this.#find(task);
    if (!listed) throw new Error(`${task.name} is no longer in its file.`);
    const { item, parent } = listed;
    const spec = await readSpec(this.context.git, this.context.project.root, listed);
    const documents = await readPlanDocuments(this.context.git, this.context.project.root, parent);
    // The engine already tells the agent about attempts that this clone has saved, so those entries are left out.
    const remembered = (await this.context.progress.load(task.key)).history.length > 0;
    const entries = parent.file.format === "prd" ? historyOf(parent.file.text, item.id) : [];
    const history = entries.filter((text) => !(remembered && isBareFailure(text)));
    const earlier =
      history.length > 0
        ? history.map((text) => ({ role: "history", text }) as const)
        : escalationComments(await this.context.records.load(task.key));
    const { answers } = await this.context.instructions.load(task.key);
    return {
      body: [item.body, item.partOf && `It is a part of: ${item.partOf}`, typeof spec === "string" ? spec : spec.text]
        .filter(Boolean)
        .join("\n\n")
        .trim(),
      parent: { title: parent.plan.title || parent.name, body: backgroundOf(parent.plan.body, documents) },
      comments: [...earlier, ...answers.map((text) => ({ role: "maintainer", text }) as const)],
    };
  }

  unblock(task: Task): Promise<void> {
    return this.context.records.lift(task.key);
  }

  /** Writes the file first, and puts the hold in the record only if the file cannot say `blocked`. */
  async escalate(task: Task, escalation: Escalation, history: readonly Attempt[]): Promise<void> {
    const { written } = await this.writer.record(task.key, {
      status: "blocked",
      text: escalationText(escalation),
      history,
    });
    const listed = written ? undefined : await this.#find(task);
    await recordEscalation(this.context, task.key, escalation, listed && textFingerprint(listed));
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

  async #selected(head: Commit): Promise<CatalogTask[]> {
    return tasksOf(await this.files.catalogAt(head)).filter((listed) => this.selection.hasTask(listed));
  }

  async #find({ key }: Task): Promise<CatalogTask | undefined> {
    return (await this.#selected(await this.context.target.head())).find((listed) => listed.key === key);
  }

  /** Uncommitted tasks may be half typed, so they are held. They are listed so that the run does not end as finished. */
  async #uncommitted(edited: CatalogTask[], wanted: (listed: CatalogTask) => boolean): Promise<Task[]> {
    const entries = edited.filter(
      (listed) =>
        wanted(listed) && this.selection.hasTask(listed) && listed.item.status !== "done" && !exclusionOf(listed),
    );
    if (entries.length === 0) return [];
    const target = { name: this.context.target.name, head: await this.context.target.head() };
    return entries.map((listed) => ({
      ...namesOf(listed),
      revision: textFingerprint(listed),
      closed: false,
      hold: {
        kind: "person",
        why: "It is not committed yet.",
        next: `Commit ${listed.parent.path}, or run Ralph again.`,
      },
      dependencies: [],
      target,
      branch: { name: branchOf(listed.key), spent: false },
    }));
  }

  async #tasks(edited: CatalogTask[], wanted: (listed: CatalogTask) => boolean): Promise<Task[]> {
    const context = this.context;
    const [recorded, instructed] = await Promise.all([context.records.keys(), context.instructions.keys()]);
    const [refsOf, head] = await Promise.all([readBranchRefs(context), context.target.head()]);
    const tasks: Task[] = [];
    const documents = new Map<CatalogPlan, PlanDocument[]>();
    for (const listed of (await this.#selected(head)).filter(wanted)) {
      const { key, item, dependencies } = listed;
      const closed = item.status === "done";
      const record = recorded.has(key) ? await context.records.load(key) : noRecord;
      const { hold: held, answers } = instructed.has(key) ? await context.instructions.load(key) : noInstructions;
      const { branch, change, doneOn } = await readChangeState(context, {
        key,
        closed,
        record,
        refs: refsOf(key),
        target: head,
      });
      const isOver = closed || (change?.state === "merged" && change.basis?.reversal?.kind !== "revert");
      const hold = isOver
        ? undefined
        : (holdOn(listed, {
            record,
            held,
            resumeFlags: this.files.resumeFlags,
            doneOn,
            featureBranch: context.target.feature?.branch,
          }) ?? holdForEdit(listed, edited));
      if (!closed && !documents.has(listed.parent))
        documents.set(listed.parent, await readPlanDocuments(context.git, context.project.root, listed.parent));
      const revision = closed ? "" : await this.#revision(listed, documents.get(listed.parent) ?? [], answers);
      tasks.push({
        ...namesOf(listed),
        revision,
        closed,
        hold,
        dependencies,
        target: { name: context.target.name, head },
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
    const spec = await readSpec(this.context.git, this.context.project.root, task);
    const notes = parent.file.format === "prd" ? peoplesNotes(parent.file.text, item.id) : [];
    const background = [parent.plan.title, parent.plan.body, ...documents.map(({ text }) => text)];
    return fingerprint(
      item.title,
      item.body,
      item.partOf ?? "",
      typeof spec === "string" ? spec : "",
      ...background,
      ...notes,
      ...answers,
    );
  }
}

const namesOf = ({ key, name, item }: CatalogTask): Pick<Task, "key" | "id" | "name" | "title"> => ({
  key,
  id: item.id,
  name,
  title: oneLine(item.title, 200),
});
