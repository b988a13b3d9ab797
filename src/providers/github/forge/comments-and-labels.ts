import type { Task } from "../../../model/task.ts";
import type { AssessedIssue } from "../backlog/issue-to-task.ts";
import type { IssueCache } from "../backlog/issue-cache.ts";
import { ignoreStatus } from "../client/faults.ts";
import type { Connection } from "../connect.ts";
import { readMarker } from "../../shared/markers.ts";

/** Labels on an issue or a pull request, safe to repeat. */
export class Labeller {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** GitHub creates a label that the repository lacks. */
  async label(issue_number: number, name: string): Promise<void> {
    const { client, repository } = this.#connection;
    await client.write(({ rest }) =>
      rest("POST /repos/{owner}/{repo}/issues/{issue_number}/labels", {
        ...repository.at,
        issue_number,
        labels: [name],
      }),
    );
  }

  async unlabel(issue_number: number, name: string): Promise<void> {
    const { client, repository } = this.#connection;
    await client
      .write(({ rest }) =>
        rest("DELETE /repos/{owner}/{repo}/issues/{issue_number}/labels/{name}", {
          ...repository.at,
          issue_number,
          name,
        }),
      )
      .catch(ignoreStatus(404));
  }
}

/** Comments and labels on a task's issue or pull request, each safe to repeat. */
export class Pen extends Labeller {
  readonly #connection: Connection;
  readonly #cache: IssueCache;

  constructor(connection: Connection, cache: IssueCache) {
    super(connection);
    this.#connection = connection;
    this.#cache = cache;
  }

  /** `body` opens with the marker of the note `id`. */
  async comment(task: Task, issue_number: number, id: string, body: string): Promise<void> {
    const { client, repository } = this.#connection;
    const shows = ({ history, pull, trust }: AssessedIssue): boolean =>
      [...(history?.comments ?? []), ...(pull?.comments ?? [])].some(
        (comment) => trust.acceptsMarker(comment) && readMarker(comment)?.id === id,
      );
    if (shows(await this.#cache.detailsOf(task))) return;
    await client.write<unknown>(
      ({ rest }) =>
        rest("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", { ...repository.at, issue_number, body }),
      async () => {
        const entry = await this.#cache.readNow(task);
        return !entry || shows(entry) ? true : undefined;
      },
    );
    this.#cache.expectWrite(task, shows);
  }
}
