import type { Refused, ReviewBot } from "../../../model/ports/source.ts";
import type { Task } from "../../../model/task.ts";
import type { IssueCache } from "../backlog/issue-cache.ts";
import { isRefusal } from "../client/faults.ts";
import type { Connection } from "../connect.ts";
import { AskCopilot } from "../graphql/operations.ts";
import type { Pull } from "../read/types.ts";
import { COPILOT } from "./notes.ts";

type Answer = { kind: "asked" } | Refused;

const ASKED: Answer = { kind: "asked" };

const refused = (reason: string): Answer => ({
  kind: "refused",
  why: `Copilot's review is not available: ${reason}.`,
  next: 'Turn Copilot code review on for this account and repository, or set review = "comments".',
});

const timesAsked = (pull: Pull | undefined): number => pull?.botsAsked.filter((bot) => bot === COPILOT).length ?? 0;

/** Asks Copilot for a review. GitHub has no field that says whether it is available, so only asking finds out. */
export class Copilot implements ReviewBot {
  constructor(
    private readonly connection: Connection,
    private readonly cache: IssueCache,
  ) {}

  async ask(task: Task): Promise<Answer> {
    const pull = await this.cache.pullOf(task);
    // Each review is billed, so a request is never repeated blindly.
    const alreadyAsked = async (): Promise<Answer | undefined> =>
      timesAsked((await this.cache.readNow(task))?.pull) > timesAsked(pull) ? ASKED : undefined;

    try {
      return await this.connection.client.write(async ({ graphql }) => {
        const { success, failureReason } = (await graphql(AskCopilot, { id: pull.id })).requestCopilotCodeReview ?? {};
        if (success || failureReason === "REQUEST_CONFLICT") return ASKED;
        return refused(failureReason?.toLowerCase().replaceAll("_", " ") ?? "GitHub gave no reason");
      }, alreadyAsked);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return refused(error.reason.replace(/\.$/, ""));
    }
  }
}
