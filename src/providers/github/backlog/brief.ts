/** What the agent is told of an issue: only what maintainers wrote or admitted. */
import { LRUCache } from "lru-cache";
import { UserError } from "../../../errors.ts";
import type { Brief } from "../../../model/task.ts";
import { fromInertMarkdown } from "../../../text/inert.ts";
import type { Connection } from "../connect.ts";
import { featureLabel, featuresOf, hasLabel, PRD } from "../labels.ts";
import { readMarker } from "../../shared/markers.ts";
import { readDossiers, readIssues } from "../read/issues.ts";
import type { Issue } from "../read/types.ts";
import { admittingLabels, distrust, peopleIn } from "../trust/admission.ts";
import type { Maintainers, Trust } from "../trust/maintainers.ts";
import { asShown } from "../trust/hidden-text.ts";
import type { Entry } from "./issue-to-task.ts";

const FRESH_MS = 5 * 60_000;

export const asAdmitted = (issue: Issue, trust: Trust): Issue =>
  trust.isMaintainer(issue.author) ? issue : { ...issue, body: asShown(issue.body) };

export class Briefs {
  readonly #connection: Connection;
  readonly #maintainers: Maintainers;
  readonly #target: string;
  readonly #recent = new LRUCache<string, Issue[]>({ max: 20, ttl: FRESH_MS });

  constructor(connection: Connection, maintainers: Maintainers, target: string) {
    this.#connection = connection;
    this.#maintainers = maintainers;
    this.#target = target;
  }

  async of({ issue, history, trust, admitted, parent }: Entry): Promise<Brief> {
    if (!admitted) throw new UserError(`#${issue.number} is no longer admitted.`, "See `ralph status`.");
    const comments = (history?.comments ?? []).flatMap((comment) => {
      const note = trust.acceptsMarker(comment) ? readMarker(comment) : undefined;
      if (note) return { author: "Ralph", text: note.text };
      return trust.accepts(comment) ? { author: comment.by, text: comment.body } : [];
    });
    const [feature] = featuresOf(issue);
    const [named] =
      parent && !parent.repo ? await this.#once(`#${parent.number}`, () => this.#admitted([parent.number])) : [];
    const context = named ?? (feature ? prdAmong(await this.#once(feature, () => this.feature(feature))) : undefined);
    return {
      body: fromInertMarkdown(asAdmitted(issue, trust).body),
      parent: context && { title: context.title, body: fromInertMarkdown(context.body) },
      comments,
    };
  }

  /** A feature's trusted issues, open and closed. */
  feature(slug: string): Promise<Issue[]> {
    return this.trusted({ states: null, labels: [featureLabel(slug)] });
  }

  async trusted(filter: Parameters<typeof readIssues>[1]): Promise<Issue[]> {
    const issues = await readIssues(this.#connection, filter);
    const trust = await this.#maintainers.among(issues.map(({ author }) => author));
    const unclear = issues.filter((issue) => !trust.isMaintainer(issue.author) && admittingLabels(issue).length > 0);
    return [
      ...issues.filter(({ author }) => trust.isMaintainer(author)),
      ...(await this.#admitted(unclear.map(({ number }) => number))),
    ].sort((a, b) => a.number - b.number);
  }

  async #admitted(numbers: number[]): Promise<Issue[]> {
    if (numbers.length === 0) return [];
    const { dossiers } = await readDossiers(this.#connection, this.#target, numbers);
    const trust = await this.#maintainers.among(dossiers.flatMap(peopleIn));
    return dossiers.flatMap(({ issue, history }) => (distrust(issue, history, trust) ? [] : asAdmitted(issue, trust)));
  }

  async #once(key: string, read: () => Promise<Issue[]>): Promise<Issue[]> {
    const known = this.#recent.get(key);
    if (known) return known;
    const issues = await read();
    this.#recent.set(key, issues);
    return issues;
  }
}

/** Among a feature's issues. An open one comes before one that an earlier round of the feature closed. */
export function prdAmong(issues: readonly Issue[]): Issue | undefined {
  const prds = issues.filter((issue) => hasLabel(issue, PRD));
  return prds.find(({ closed }) => !closed) ?? prds.at(-1);
}
