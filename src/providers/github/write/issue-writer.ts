import { featureLabel } from "../../shared/labels.ts";
import type { Client } from "../client/client.ts";
import { ignoreStatus } from "../client/faults.ts";
import type { Connection, GitHubRepository } from "../connect.ts";
import { markOf } from "./issue-header.ts";

export interface FiledIssue {
  /** The database id. Requests that link issues take it, and all others take the number. */
  id: number;
  number: number;
  body: string;
  url: string;
}

type IssueFields =
  | { title?: string; body?: string }
  | { state: "open" | "closed"; state_reason: "completed" | "not_planned" | "reopened" };

type RestIssue = { id: number | bigint; number: number; body?: string | null; html_url: string };

const fromRest = ({ id, number, body, html_url }: RestIssue): FiledIssue => ({
  id: Number(id),
  number,
  body: body ?? "",
  url: html_url,
});

/** GitHub refuses a link that exists already, or is one too many. That is harmless: the header has the link too. */
const ignoreRefusedLink = ignoreStatus(404, 422);

/** Writes to issues, each safe to repeat. It reads them by REST, since GraphQL may not show a write at once. */
export class IssueWriter {
  readonly #client: Client;
  readonly #at: GitHubRepository["at"];

  constructor(private readonly connection: Connection) {
    this.#client = connection.client;
    this.#at = connection.repository.at;
  }

  async read(issue_number: number): Promise<FiledIssue> {
    const issue = { ...this.#at, issue_number };
    return fromRest((await this.#client.get("GET /repos/{owner}/{repo}/issues/{issue_number}", issue)).data);
  }

  /** The feature's issues that Ralph filed, each with the mark in its header. */
  async marked(slug: string): Promise<[mark: string, issue: FiledIssue][]> {
    const filter = { ...this.#at, labels: featureLabel(slug), state: "all" } as const;
    const issues = await this.#client.pages(
      async (rest, page) => (await rest("GET /repos/{owner}/{repo}/issues", { ...filter, ...page })).data,
    );
    return issues.flatMap((issue) => {
      // Anyone can type a mark, and an issue template can add the label for them.
      const mark = issue.user?.login === this.connection.viewer && markOf(issue.body ?? "");
      return mark ? [[mark, fromRest(issue)] as [string, FiledIssue]] : [];
    });
  }

  /** Before the request is sent again, `existing` is asked whether the issue was created after all. */
  create(
    issue: { title: string; body: string; labels: string[] },
    existing: () => Promise<FiledIssue | undefined>,
  ): Promise<FiledIssue> {
    return this.#client.write(
      async ({ rest }) => fromRest((await rest("POST /repos/{owner}/{repo}/issues", { ...this.#at, ...issue })).data),
      existing,
    );
  }

  async update(issue_number: number, fields: IssueFields): Promise<void> {
    const update = { ...this.#at, issue_number, ...fields };
    await this.#client.send("PATCH /repos/{owner}/{repo}/issues/{issue_number}", update);
  }

  /** Labels an issue or a pull request. GitHub creates a label that the repository lacks. */
  async label(issue_number: number, name: string): Promise<void> {
    const labels = { ...this.#at, issue_number, labels: [name] };
    await this.#client.send("POST /repos/{owner}/{repo}/issues/{issue_number}/labels", labels);
  }

  async unlabel(issue_number: number, name: string): Promise<void> {
    const route = "DELETE /repos/{owner}/{repo}/issues/{issue_number}/labels/{name}";
    await this.#client.send(route, { ...this.#at, issue_number, name }).catch(ignoreStatus(404));
  }

  async addSubIssue(issue_number: number, child: FiledIssue): Promise<void> {
    if (this.connection.unsupportedFragments.includes("Family")) return;
    const route = "POST /repos/{owner}/{repo}/issues/{issue_number}/sub_issues";
    await this.#client.send(route, { ...this.#at, issue_number, sub_issue_id: child.id }).catch(ignoreRefusedLink);
  }

  async addBlocker(issue_number: number, blocker: FiledIssue): Promise<void> {
    if (this.connection.unsupportedFragments.includes("Blockers")) return;
    const route = "POST /repos/{owner}/{repo}/issues/{issue_number}/dependencies/blocked_by";
    await this.#client.send(route, { ...this.#at, issue_number, issue_id: blocker.id }).catch(ignoreRefusedLink);
  }

  async removeBlocker(issue_number: number, blocker: FiledIssue): Promise<void> {
    const route = "DELETE /repos/{owner}/{repo}/issues/{issue_number}/dependencies/blocked_by/{issue_id}";
    await this.#client.send(route, { ...this.#at, issue_number, issue_id: blocker.id }).catch(ignoreStatus(404));
  }
}
