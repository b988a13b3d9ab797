import { UserError } from "../../../errors.ts";
import type { Backlog } from "../../../model/ports/source.ts";
import type { TaskControl } from "../../../model/task-control.ts";
import type { Task } from "../../../model/task.ts";
import { BLOCKED, hasLabel } from "../../shared/labels.ts";
import { keyOf } from "../branch-names.ts";
import type { Connection } from "../connect.ts";
import { ACTIONS_BOT } from "../trust/maintainers.ts";
import { IssueWriter } from "../write/issue-writer.ts";
import { postOnce, postUnless } from "../write/task-comment.ts";
import type { IssueCache } from "./issue-cache.ts";
import type { AssessedIssue } from "./issue-to-task.ts";

/** Holds and resumes an issue as a maintainer would on GitHub: with a comment and the label `blocked`. */
export class IssueControl implements TaskControl {
  readonly #writer: IssueWriter;

  constructor(
    private readonly connection: Connection,
    private readonly backlog: Backlog,
    private readonly cache: IssueCache,
    private readonly number: number,
  ) {
    this.#writer = new IssueWriter(connection);
  }

  async read(): Promise<Task> {
    const task = await this.backlog.read(keyOf(this.number));
    if (!task) throw new UserError(`#${this.number} has vanished from GitHub.`, "See `ralph status`.");
    return task;
  }

  /** Comments as well as labelling, since Ralph may itself remove a `blocked` that has no such comment. */
  async hold(why: string | undefined): Promise<void> {
    const { connection, cache, number } = this;
    const task = await this.read();
    const { escalation } = (await cache.detailsOf(task)).conversation;
    if (why || !escalation || escalation.answeredBy) {
      const id = `hold-${connection.options.clock.wallTime().toString(36)}`;
      const note = { id, why: `Held by ${connection.viewer}.`, details: why ?? "", purpose: "hold" } as const;
      const body = connection.wording.escalation(task, note, []);
      await postOnce(connection, cache, task, { id, number, body });
    }
    await this.#writer.label(number, BLOCKED);
    cache.expectWrite(task, ({ issue }) => hasLabel(issue, BLOCKED));
  }

  async resume(answer: string | undefined): Promise<void> {
    const { connection, cache, number } = this;
    const task = await this.read();
    if (answer && connection.viewer === ACTIONS_BOT) {
      throw new UserError(
        `The agent would not read an answer by ${ACTIONS_BOT}, which is no maintainer.`,
        `Use a maintainer's token, or comment \`/ralph ANSWER\` on ${task.name}.`,
      );
    }
    if (answer) {
      const body = `/ralph ${connection.project.secrets.redact(answer)}`;
      const known = new Set((await cache.detailsOf(task)).history?.comments.map(({ id }) => id));
      const isPosted = ({ history }: AssessedIssue): boolean =>
        history?.comments.some((each) => !known.has(each.id) && each.by === connection.viewer) ?? false;
      await postUnless(connection, cache, task, { number, body }, isPosted);
    }
    await this.#writer.unlabel(number, BLOCKED);
    cache.expectWrite(task, ({ issue }) => !hasLabel(issue, BLOCKED));
  }
}
