/** Reads the issues that may reach a prompt, for runs and planning alike: those that maintainers wrote or admitted. */
import { LRUCache } from "lru-cache";
import { UserError } from "../../../errors.ts";
import type { Brief, Hold } from "../../../model/task.ts";
import { fromInertMarkdown } from "../../../text/inert.ts";
import { MINUTE } from "../../../text/units.ts";
import { asShown } from "../../shared/hidden-text.ts";
import { featureLabel, featuresOf, hasLabel, PRD } from "../../shared/labels.ts";
import { readMarker } from "../../shared/markers.ts";
import type { Connection } from "../connect.ts";
import { type IssueFilter, readIssueDetails, readIssues } from "../read/issues.ts";
import type { Comment, Issue } from "../read/types.ts";
import { admissionHold, admittingLabels, peopleIn } from "../trust/admission.ts";
import type { Maintainers, Trust } from "../trust/maintainers.ts";
import type { AssessedIssue } from "./issue-to-task.ts";

/** A maintainer admits only what GitHub showed them of a stranger's issue. */
const asAdmitted = (issue: Issue, trust: Trust): Issue =>
  trust.isMaintainer(issue.author) ? issue : { ...issue, body: asShown(issue.body) };

export class TrustedIssues {
  readonly #recent = new LRUCache<string, Issue[]>({ max: 20, ttl: 5 * MINUTE });

  constructor(
    private readonly connection: Connection,
    private readonly maintainers: Maintainers,
  ) {}

  async list(filter: IssueFilter): Promise<Issue[]> {
    const issues = await readIssues(this.connection, filter);
    const trust = await this.maintainers.among(issues.map(({ author }) => author));
    const labelled = issues.filter((issue) => !trust.isMaintainer(issue.author) && admittingLabels(issue).length > 0);
    return [
      ...issues.filter(({ author }) => trust.isMaintainer(author)),
      ...(await this.#admitted(labelled.map(({ number }) => number))),
    ].sort((a, b) => a.number - b.number);
  }

  /** A feature's issues, open and closed. */
  feature(slug: string): Promise<Issue[]> {
    return this.list({ states: null, labels: [featureLabel(slug)] });
  }

  /** Each issue with maintainers' comments on it. `refusal` says why one is not trusted. */
  async read(numbers: number[]): Promise<{ issue: Issue; comments: Comment[]; refusal?: Hold }[]> {
    if (numbers.length === 0) return [];
    // The query always names a branch, though none is needed here.
    const branch = this.connection.repository.defaultBranch ?? "main";
    const { details } = await readIssueDetails(this.connection, branch, numbers);
    const trust = await this.maintainers.among(details.flatMap(peopleIn));
    return details.map(({ issue, history }) => ({
      issue: asAdmitted(issue, trust),
      comments: history.comments.filter((comment) => trust.accepts(comment)),
      refusal: admissionHold(issue, history, trust),
    }));
  }

  async brief({ issue, history, trust, admitted, parent }: AssessedIssue): Promise<Brief> {
    if (!admitted) throw new UserError(`#${issue.number} is no longer admitted.`, "See `ralph status`.");
    const comments = (history?.comments ?? []).flatMap((comment) => {
      const note = trust.acceptsMarker(comment) ? readMarker(comment) : undefined;
      if (note) return { author: "Ralph", text: note.text };
      return trust.accepts(comment) ? { author: comment.by, text: comment.body } : [];
    });
    const [feature] = featuresOf(issue);
    const [named] =
      parent && !parent.repo ? await this.#cached(`#${parent.number}`, () => this.#admitted([parent.number])) : [];
    const context = named ?? (feature ? prdAmong(await this.#cached(feature, () => this.feature(feature))) : undefined);
    return {
      body: fromInertMarkdown(asAdmitted(issue, trust).body),
      parent: context && { title: context.title, body: fromInertMarkdown(context.body) },
      comments,
    };
  }

  async #admitted(numbers: number[]): Promise<Issue[]> {
    return (await this.read(numbers)).flatMap(({ issue, refusal }) => (refusal ? [] : issue));
  }

  async #cached(key: string, read: () => Promise<Issue[]>): Promise<Issue[]> {
    const issues = this.#recent.get(key) ?? (await read());
    if (!this.#recent.has(key)) this.#recent.set(key, issues);
    return issues;
  }
}

/** The PRD among a feature's issues. An open one is preferred to one that an earlier round of the feature closed. */
export function prdAmong(issues: readonly Issue[]): Issue | undefined {
  const prds = issues.filter((issue) => hasLabel(issue, PRD));
  return prds.find(({ closed }) => !closed) ?? prds.at(-1);
}
