import type { Backlog } from "../../../model/ports/source.ts";
import type { Escalation } from "../../../model/progress.ts";
import type { Branch, Brief, Hold, Task } from "../../../model/task.ts";
import { escalationComments, holdOfEscalation, recordEscalation } from "../forge/escalation.ts";
import { recordMerged } from "../forge/forge.ts";
import type { TaskRecord } from "../forge/records.ts";
import type { LocalContext } from "../forge/context.ts";
import { readChangeState, readRefs } from "../forge/change-state.ts";
import type { PromptRequest } from "./request.ts";

/** A prompt as a backlog of one task. */
export class PromptBacklog implements Backlog {
  constructor(
    private readonly context: LocalContext,
    private readonly key: string,
    private readonly request: PromptRequest,
    /** Running the command again reopens the prompt, so only closings and escalations since this record count. */
    private readonly atStart: TaskRecord,
  ) {}

  async list(): Promise<Task[]> {
    const task = await this.#task();
    return !task.closed || (task.change?.state === "merged" && task.branch.head) ? [task] : [];
  }

  async read(key: string): Promise<Task | undefined> {
    return key === this.key ? this.#task() : undefined;
  }

  async brief(): Promise<Brief> {
    return { body: this.request.text, comments: escalationComments(await this.context.records.load(this.key)) };
  }

  unblock(): Promise<void> {
    return this.context.records.lift(this.key);
  }

  escalate(_task: Task, escalation: Escalation): Promise<void> {
    return recordEscalation(this.context, this.key, escalation, this.key);
  }

  /** Counts the closing first. After a crash, a change recorded as merged and not counted would be done again. */
  async close(task: Task): Promise<void> {
    await this.context.records.update(this.key, () => ({
      closings: (this.atStart.closings ?? 0) + 1,
      escalation: undefined,
    }));
    await recordMerged(this.context, task);
  }

  /** Running the command again is what reopens a prompt. */
  async reopen(): Promise<void> {}

  async #task(): Promise<Task> {
    const { records, target } = this.context;
    const key = this.key;
    const [record, refs] = await Promise.all([records.load(key), readRefs(this.context)]);
    const closed = (record.closings ?? 0) > (this.atStart.closings ?? 0);
    const { branch, change } = await readChangeState(this.context, refs, { key, closed, record });
    const { title, path } = this.request;
    const hold = change?.state === "merged" ? undefined : this.#hold(record, branch);
    return {
      key,
      id: "prompt",
      name: path ?? "prompt",
      title,
      closed,
      // The key is made from the prompt's text, so another text is another task.
      revision: key,
      hold,
      dependencies: [],
      target: { name: target.name, head: refs.head },
      branch,
      change,
    };
  }

  #hold({ escalation }: TaskRecord, { name, head }: Branch): Hold | undefined {
    if (!escalation?.holds || escalation.id === this.atStart.escalation?.id) return undefined;
    return holdOfEscalation(
      escalation,
      `Run the same command to go on${head ? ` from ${name}` : ""}, or add --fresh to start over.`,
    );
  }
}
