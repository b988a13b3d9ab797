/** The writes that planning makes on issues. Each is safe to repeat. */
import { ignoreStatus } from "../client/faults.ts";
import type { Connection } from "../connect.ts";
import { featureLabel } from "../../shared/labels.ts";
import { markOf } from "./issue-header.ts";

export interface FiledIssue {
  /** What links take, where all else takes the number. */
  id: number;
  number: number;
  title: string;
  body: string;
  url: string;
}

type Reply = { id: number | bigint; number: number; title: string; body?: string | null; html_url: string };

const filed = ({ id, number, title, body, html_url }: Reply): FiledIssue => ({
  id: Number(id),
  number,
  title,
  body: body ?? "",
  url: html_url,
});

export class IssueWriter {
  constructor(private readonly connection: Connection) {}

  async read(issue_number: number): Promise<FiledIssue> {
    const { client, repository } = this.connection;
    const issue = { ...repository.at, issue_number };
    return filed(
      (await client.read(({ rest }) => rest("GET /repos/{owner}/{repo}/issues/{issue_number}", issue))).data,
    );
  }

  /** The feature's issues that Ralph filed, by their marks. A list, since search lags behind. */
  async marked(slug: string): Promise<[mark: string, issue: FiledIssue][]> {
    const { client, repository, viewer } = this.connection;
    const filter = { ...repository.at, labels: featureLabel(slug), state: "all" } as const;
    const issues = await client.pages(
      async (rest, page) => (await rest("GET /repos/{owner}/{repo}/issues", { ...filter, ...page })).data,
    );
    return issues.flatMap((issue) => {
      // Anyone can type a mark, and an issue template can add the label for them.
      const mark = issue.user?.login === viewer && markOf(issue.body ?? "");
      return mark ? [[mark, filed(issue)] as [string, FiledIssue]] : [];
    });
  }

  /** `existing` is asked before the request is sent again. */
  create(
    issue: { title: string; body: string; labels: string[] },
    existing: () => Promise<FiledIssue | undefined>,
  ): Promise<FiledIssue> {
    const { client, repository } = this.connection;
    return client.write(
      async ({ rest }) => filed((await rest("POST /repos/{owner}/{repo}/issues", { ...repository.at, ...issue })).data),
      existing,
    );
  }

  async update(
    issue_number: number,
    fields: { title?: string; body?: string; state?: "closed"; state_reason?: "not_planned" },
  ): Promise<void> {
    const { client, repository } = this.connection;
    const update = { ...repository.at, issue_number, ...fields };
    await client.write(({ rest }) => rest("PATCH /repos/{owner}/{repo}/issues/{issue_number}", update));
  }

  addSubIssue(issue_number: number, child: FiledIssue): Promise<void> {
    const { client, repository } = this.connection;
    const link = { ...repository.at, issue_number, sub_issue_id: child.id };
    return this.#link("Family", () =>
      client.write(({ rest }) => rest("POST /repos/{owner}/{repo}/issues/{issue_number}/sub_issues", link)),
    );
  }

  addBlocker(issue_number: number, blocker: FiledIssue): Promise<void> {
    const { client, repository } = this.connection;
    const link = { ...repository.at, issue_number, issue_id: blocker.id };
    return this.#link("Blockers", () =>
      client.write(({ rest }) =>
        rest("POST /repos/{owner}/{repo}/issues/{issue_number}/dependencies/blocked_by", link),
      ),
    );
  }

  async removeBlocker(issue_number: number, blocker: FiledIssue): Promise<void> {
    const { client, repository } = this.connection;
    const link = { ...repository.at, issue_number, issue_id: blocker.id };
    await client
      .write(({ rest }) =>
        rest("DELETE /repos/{owner}/{repo}/issues/{issue_number}/dependencies/blocked_by/{issue_id}", link),
      )
      .catch(ignoreStatus(404));
  }

  /**
   * GitHub refuses a link that exists, and one past its limit for an issue. An older server has no such links. The
   * issue's text says the same, so none of that matters.
   */
  async #link(fragment: string, send: () => Promise<unknown>): Promise<void> {
    if (!this.connection.unsupportedFragments.includes(fragment)) await send().catch(ignoreStatus(404, 422));
  }
}
