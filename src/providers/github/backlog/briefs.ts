import { LRUCache } from "lru-cache";
import { describeCuts, fitComments } from "../../../model/comments.ts";
import type { Brief } from "../../../model/task.ts";
import { fromInertMarkdown } from "../../../text/inert.ts";
import { MINUTE } from "../../../text/units.ts";
import { readLinks } from "../../shared/dependency-text.ts";
import { nameOf } from "../../shared/issue-links.ts";
import { attachmentsIn } from "../attachments/addresses.ts";
import { downloadAttachments } from "../attachments/download.ts";
import type { Connection } from "../connect.ts";
import type { AssessedIssue } from "./issue-to-task.ts";
import { readLinkedIssues } from "./linked-issues.ts";
import { asAdmitted } from "./trusted-issues.ts";

/** The issues and attachments that a task's text points to, and a sentence on each that was left out. */
type Referenced = Required<Pick<Brief, "linked" | "attachments" | "withheld">>;

/** Puts together what the agent is told about an issue. */
export class Briefs {
  /** Keyed by the task's revision and links, so that a review reuses what was read for the implementation. */
  readonly #referenced = new LRUCache<string, Referenced>({
    maxSize: 100_000_000,
    sizeCalculation: ({ attachments }) => attachments.reduce((size, { content }) => size + content.length, 500_000),
    ttl: 30 * MINUTE,
  });
  /** For each issue, the links and attachments that its latest brief left out. */
  readonly #withheld = new LRUCache<number, string[]>({ max: 1000 });

  constructor(private readonly connection: Connection) {}

  async of(entry: AssessedIssue): Promise<Brief> {
    const { issue, trust, parent, conversation } = entry;
    const { comments } = conversation;
    const body = fromInertMarkdown(asAdmitted(issue, trust).body);
    // Ralph's own comments repeat an agent's words, which must not choose what the next agent reads.
    const texts = [body, ...comments.flatMap(({ role, text }) => (role === "ralph" ? [] : text))];
    const { withheld, ...referenced } = await this.#referencedIn(texts, entry);
    this.#withheld.set(issue.number, withheld);
    return {
      body,
      parent: parent && { title: parent.title, body: fromInertMarkdown(parent.body) },
      comments,
      labels: issue.labels,
      ...referenced,
      withheld: [...conversation.withheld, ...withheld],
    };
  }

  /** A sentence on each thing that the agent does not get, as far as that is known without a request. */
  omissionsOf({ issue, conversation }: AssessedIssue): string[] {
    const cuts = describeCuts(fitComments(conversation.comments));
    return [...conversation.withheld, ...cuts, ...(this.#withheld.get(issue.number) ?? [])];
  }

  async #referencedIn(texts: readonly string[], { issue, parent, pull, revision }: AssessedIssue): Promise<Referenced> {
    const { repository, tokens, options } = this.connection;
    const site = new URL(repository.url).origin;
    const links = new Map(texts.flatMap((text) => readLinks(text, repository)).map((link) => [nameOf(link), link]));
    for (const known of [issue, parent, pull]) if (known) links.delete(nameOf({ number: known.number }));
    const urls = [...new Set(texts.flatMap((text) => attachmentsIn(text, site)))];

    const key = [issue.number, revision, ...links.keys(), ...urls].join(" ");
    const cached = this.#referenced.get(key);
    if (cached) return cached;
    const [fromLinks, fromUrls] = await Promise.all([
      readLinkedIssues(this.connection, [...links.values()]),
      downloadAttachments(urls, { site, tokens, signal: options.signal }),
    ]);
    const referenced = { ...fromLinks, ...fromUrls, withheld: [...fromLinks.withheld, ...fromUrls.withheld] };
    this.#referenced.set(key, referenced);
    return referenced;
  }
}
