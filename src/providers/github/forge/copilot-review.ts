import type { Refused, ReviewBot } from "../../../model/ports.ts";
import type { Task } from "../../../model/task.ts";
import type { IssueCache } from "../backlog/issue-cache.ts";
import { isRefusal, ignoreStatus } from "../client/faults.ts";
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

/** No field says whether Copilot may be used, so the request is the probe. */
export class Copilot implements ReviewBot {
  constructor(
    private readonly connection: Connection,
    private readonly cache: IssueCache,
  ) {}

  async ask(task: Task): Promise<Answer> {
    const { client, repository } = this.connection;
    const pull = await this.cache.pullOf(task);
    // Each review is billed, so a request is never repeated blindly.
    const registered = async (): Promise<Answer | undefined> =>
      timesAsked((await this.cache.readNow(task))?.pull) > timesAsked(pull) ? ASKED : undefined;

    try {
      return await client.write(async ({ graphql }) => {
        const { success, failureReason } = (await graphql(AskCopilot, { id: pull.id })).requestCopilotCodeReview ?? {};
        if (success || failureReason === "REQUEST_CONFLICT") return ASKED;
        return refused(failureReason?.toLowerCase().replaceAll("_", " ") ?? "GitHub gave no reason");
      }, registered);
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }

    // A server without the mutation takes the request as for any reviewer, and may accept it to no effect.
    const reviewer = { ...repository.at, pull_number: pull.number, reviewers: [COPILOT] };
    const answer = await client
      .write<Answer | undefined>(async ({ rest }) => {
        await rest("POST /repos/{owner}/{repo}/pulls/{pull_number}/requested_reviewers", reviewer);
        return undefined;
      }, registered)
      .catch(ignoreStatus(403, 404, 422));
    return answer ?? (await registered()) ?? refused("GitHub did not take the request");
  }
}
