import type { Backlog } from "../../../model/ports.ts";
import type { Escalation } from "../../../model/progress.ts";
import type { Branch, Brief, Hold, Task } from "../../../model/task.ts";
import { escalationComments, escalationSummary, recordEscalation } from "../forge/escalation.ts";
import { recordMerged } from "../forge/forge.ts";
import type { TaskRecord } from "../forge/records.ts";
import type { LocalContext } from "../forge/context.ts";
import { readBranchRefs, readChangeState } from "../forge/change-state.ts";
import type { PromptRequest } from "./request.ts";

/** One task. Running the command again is how a person reopens or resumes it, so only what happens after `start` counts. */
export class PromptBacklog implements Backlog {
  readonly #site: LocalContext;
  readonly #key: string;
  readonly #request: PromptRequest;
  readonly #start: TaskRecord;

  constructor(site: LocalContext, key: string, request: PromptRequest, start: TaskRecord) {
    this.#site = site;
    this.#key = key;
    this.#request = request;
    this.#start = start;
  }

  async list(): Promise<Task[]> {
    const task = await this.#task();
    return !task.closed || (task.change?.state === "merged" && task.branch.head) ? [task] : [];
  }

  async read(key: string): Promise<Task | undefined> {
    return key === this.#key ? this.#task() : undefined;
  }

  async brief(): Promise<Brief> {
    return { body: this.#request.text, comments: escalationComments(await this.#site.records.load(this.#key)) };
  }

  unblock(): Promise<void> {
    return this.#site.records.lift(this.#key);
  }

  escalate(_task: Task, escalation: Escalation): Promise<void> {
    return recordEscalation(this.#site, this.#key, escalation, this.#key);
  }

  /** Counted first: a merged change that is settled and not counted would look like one to do again. */
  async close(task: Task): Promise<void> {
    await this.#site.records.update(this.#key, () => ({
      closings: (this.#start.closings ?? 0) + 1,
      escalation: undefined,
    }));
    await recordMerged(this.#site, task);
  }

  async #task(): Promise<Task> {
    const { records, target } = this.#site;
    const key = this.#key;
    const [record, pointersOf, head] = await Promise.all([
      records.load(key),
      readBranchRefs(this.#site),
      target.head(),
    ]);
    const closed = (record.closings ?? 0) > (this.#start.closings ?? 0);
    const { branch, change } = await readChangeState(this.#site, {
      key,
      closed,
      record,
      pointers: pointersOf(key),
      target: head,
    });
    const { title, path } = this.#request;
    const hold = change?.state === "merged" ? undefined : this.#hold(record, branch);
    return {
      key,
      id: "prompt",
      name: path ?? "prompt",
      title,
      closed,
      hold,
      dependencies: [],
      target: { name: target.name, head },
      branch,
      change,
    };
  }

  #hold({ escalation }: TaskRecord, { name, head }: Branch): Hold | undefined {
    if (!escalation?.holds || escalation.id === this.#start.escalation?.id) return undefined;
    return {
      kind: "person",
      why: escalationSummary(escalation),
      next: `Run the same command to go on${head ? ` from ${name}` : ""}, or add --fresh to start over.`,
    };
  }
}
