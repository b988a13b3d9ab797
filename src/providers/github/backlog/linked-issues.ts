/** Reads the issues and pull requests that a task points to, under the rules of trust that hold for the task itself. */
import type { Brief } from "../../../model/task.ts";
import { count } from "../../../text/units.ts";
import { type IssueLink, nameOf } from "../../shared/issue-links.ts";
import type { Connection } from "../connect.ts";
import { byMaintainers } from "../forge/revision.ts";
import type { LinkedFragment } from "../graphql/generated/types.ts";
import { itemsOf } from "../graphql/paging.ts";
import { queryInBatches } from "../read/batch.ts";
import { commentOf, historyOf, issueOf } from "../read/from-graphql.ts";
import { type Comment, loginOf } from "../read/types.ts";
import { admissionHold, peopleIn } from "../trust/strangers-issues.ts";
import type { Maintainers, Trust } from "../trust/maintainers.ts";
import { asAdmitted } from "./trusted-issues.ts";

type Linked = NonNullable<Brief["linked"]>[number];

const MOST_LINKS = 10;

interface Discussion {
  text: string;
  withheldComments: number;
}

function discussionOf(body: string, comments: readonly Comment[], trust: Trust): Discussion {
  const said = byMaintainers(comments, trust).map((comment) => `The maintainer ${comment.by} wrote:\n${comment.body}`);
  return {
    text: [body, ...said].join("\n\n"),
    withheldComments: comments.filter((comment) => !trust.acceptsMarker(comment)).length,
  };
}

export class LinkedIssues {
  constructor(
    private readonly connection: Connection,
    private readonly maintainers: Maintainers,
  ) {}

  /** Other repositories are never read: their text may be private, and their maintainers are not this one's. */
  async read(links: readonly IssueLink[]): Promise<{ linked: Linked[]; withheld: string[] }> {
    const numbers = links.flatMap(({ repo, number }) => (repo ? [] : number));
    const linked: (Linked & Discussion)[] = [];
    const untrusted: string[] = [];
    for (const [number, node] of await this.#nodes(numbers.slice(0, MOST_LINKS))) {
      const trusted = await this.#ifTrusted(node);
      if (trusted) linked.push({ name: nameOf({ number }), ...trusted });
      else untrusted.push(nameOf({ number }));
    }
    const [elsewhere, surplus] = [links.length - numbers.length, numbers.length - MOST_LINKS];
    const comments = linked.reduce((sum, { withheldComments }) => sum + withheldComments, 0);
    const withheld = [
      untrusted.length > 0 && `Withheld, since no maintainer wrote or admitted them: ${untrusted.join(", ")}.`,
      comments > 0 &&
        `Withheld from what the task points to: ${count(comments, "comment")} by accounts that are not maintainers.`,
      elsewhere > 0 && `Not read: ${count(elsewhere, "link")} to other repositories.`,
      surplus > 0 && `Not read: ${count(surplus, "link")} after the first ${MOST_LINKS}.`,
    ];
    return { linked, withheld: withheld.filter((sentence) => sentence !== false) };
  }

  /** Leaves out the numbers that are no issue or pull request. */
  async #nodes(numbers: readonly number[]): Promise<Map<number, LinkedFragment>> {
    const nodes = new Map<number, LinkedFragment>();
    if (numbers.length === 0) return nodes;
    const { connection } = this;
    const replies = queryInBatches<Record<string, LinkedFragment | null>>(
      connection,
      connection.repository.at,
      numbers,
      {
        name: "LinkedIssues",
        size: MOST_LINKS,
        select: (batch) => ({
          variables: Object.fromEntries(batch.map((number, i) => [`number${i}`, number])),
          fields: batch.map((_, i) => `item${i}: issueOrPullRequest(number: $number${i}) { ...Linked }`),
        }),
      },
    );
    for await (const { batch, fields } of replies) {
      for (const [i, number] of batch.entries()) {
        const node = fields[`item${i}`];
        if (node) nodes.set(number, node);
      }
    }
    return nodes;
  }

  async #ifTrusted(node: LinkedFragment): Promise<(Omit<Linked, "name"> & Discussion) | undefined> {
    const state = node.closed ? "closed" : "open";
    if (node.__typename === "PullRequest") {
      const [author, comments] = [loginOf(node.author), itemsOf(node.latestComments).map(commentOf)];
      const trust = await this.maintainers.among([author, ...comments.flatMap(({ by, editor = by }) => [by, editor])]);
      if (!trust.isMaintainer(author)) return undefined;
      const discussion = discussionOf(node.body, comments, trust);
      return { title: node.title, state: `${node.mergedAt ? "merged" : state} pull request`, ...discussion };
    }
    const [issue, history] = [await issueOf(this.connection, node), await historyOf(this.connection, node)];
    const trust = await this.maintainers.among(peopleIn({ issue, history }));
    if (admissionHold(issue, history, trust)) return undefined;
    const discussion = discussionOf(asAdmitted(issue, trust).body, history.comments, trust);
    return { title: issue.title, state: `${state} issue`, ...discussion };
  }
}
