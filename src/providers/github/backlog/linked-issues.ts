/** Reads the issues and pull requests that a task points to, under the rules of trust that hold for the task itself. */
import type { Brief } from "../../../model/task.ts";
import { count } from "../../../text/units.ts";
import { type IssueLink, nameOf } from "../../shared/issue-links.ts";
import type { Connection } from "../connect.ts";
import type { LinkedFragment } from "../graphql/generated/types.ts";
import { itemsOf } from "../graphql/paging.ts";
import { queryInBatches } from "../read/batch.ts";
import { commentOf, historyOf, issueOf } from "../read/from-graphql.ts";
import { type Comment, loginOf } from "../read/types.ts";
import { byMaintainers } from "../trust/maintainer-comments.ts";
import { authorsOf, type Trust } from "../trust/maintainers.ts";
import { admissionHold, peopleIn } from "../trust/strangers-issues.ts";
import { asAdmitted } from "./trusted-issues.ts";

type Linked = NonNullable<Brief["linked"]>[number] & { withheldComments: number };

const MOST_LINKS = 10;

/** Other repositories are never read: their text may be private, and their maintainers are not this one's. */
export async function readLinkedIssues(
  connection: Connection,
  links: readonly IssueLink[],
): Promise<{ linked: Linked[]; withheld: string[] }> {
  const numbers = links.flatMap(({ repo, number }) => (repo ? [] : number));
  const linked: Linked[] = [];
  const untrusted: string[] = [];
  for await (const { number, node } of readNodes(connection, numbers.slice(0, MOST_LINKS))) {
    const trusted = await ifTrusted(connection, node);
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
async function* readNodes(
  connection: Connection,
  numbers: number[],
): AsyncGenerator<{ number: number; node: LinkedFragment }> {
  if (numbers.length === 0) return;
  const field = (number: number): string => `item${number}: issueOrPullRequest(number: ${number}) { ...Linked }`;
  const replies = queryInBatches<Record<string, LinkedFragment | null>>(connection, connection.repository.at, numbers, {
    name: "LinkedIssues",
    size: MOST_LINKS,
    select: (batch) => ({ variables: {}, fields: batch.map(field) }),
  });
  for await (const { batch, fields } of replies) {
    for (const number of batch) {
      const node = fields[`item${number}`];
      if (node) yield { number, node };
    }
  }
}

async function ifTrusted(connection: Connection, node: LinkedFragment): Promise<Omit<Linked, "name"> | undefined> {
  const state = node.closed ? "closed" : "open";
  if (node.__typename === "PullRequest") {
    const [author, comments] = [loginOf(node.author), itemsOf(node.latestComments).map(commentOf)];
    const trust = await connection.maintainers.among([author, ...comments.flatMap(authorsOf)]);
    if (!trust.isMaintainer(author)) return undefined;
    const discussion = discussionOf(node.body, comments, trust);
    return { title: node.title, state: `${node.mergedAt ? "merged" : state} pull request`, ...discussion };
  }
  const [issue, history] = [await issueOf(connection, node), await historyOf(connection, node)];
  const trust = await connection.maintainers.among(peopleIn({ issue, history }));
  if (admissionHold(issue, history, trust)) return undefined;
  const discussion = discussionOf(asAdmitted(issue, trust).body, history.comments, trust);
  return { title: issue.title, state: `${state} issue`, ...discussion };
}

function discussionOf(body: string, comments: Comment[], trust: Trust): Pick<Linked, "text" | "withheldComments"> {
  const said = byMaintainers(comments, trust).map((comment) => `The maintainer ${comment.by} wrote:\n${comment.body}`);
  const withheldComments = comments.filter((comment) => !trust.acceptsMarker(comment)).length;
  return { text: [body, ...said].join("\n\n"), withheldComments };
}
