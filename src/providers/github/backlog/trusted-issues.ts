/** Reads the issues that may reach a prompt, for runs and planning alike: those that maintainers wrote or admitted. */
import { LRUCache } from "lru-cache";
import type { IgnoredHold } from "../../../model/task.ts";
import { MINUTE } from "../../../text/units.ts";
import { readRelations } from "../../shared/dependency-text.ts";
import { asShown } from "../../shared/hidden-text.ts";
import { featureLabel, featuresOf, hasLabel, PRD } from "../../shared/labels.ts";
import { isIssueNumber, type IssueLink } from "../../shared/issue-links.ts";
import type { Connection } from "../connect.ts";
import { type IssueFilter, readIssueDetails, readIssues } from "../read/issues.ts";
import type { Authorship, Comment, Issue, IssueDetails, Referrer } from "../read/types.ts";
import { admissionHold, admittingLabels, peopleIn } from "../trust/strangers-issues.ts";
import type { Trust } from "../trust/maintainers.ts";

/** Removes hidden text from a stranger's issue, since the maintainer who admitted it never saw that. */
export const asAdmitted = (issue: Issue, trust: Trust): Issue =>
  trust.isMaintainer(issue.author) ? issue : { ...issue, body: asShown(issue.body) };

export interface CheckedIssue {
  issue: Issue;
  edits: Authorship[];
  /** Maintainers' comments on it. */
  comments: Comment[];
  /** Why it is not trusted, if it is not. */
  refusal?: IgnoredHold;
}

export class TrustedIssues {
  /** The number of each feature's PRD issue, or 0 where it has none. */
  readonly #prdNumbers = new LRUCache<string, number>({
    max: 20,
    ttl: 5 * MINUTE,
    ignoreFetchAbort: true,
    fetchMethod: async (slug) => prdAmong(await this.feature(slug))?.number ?? 0,
  });

  constructor(private readonly connection: Connection) {}

  async list(filter: IssueFilter): Promise<Issue[]> {
    const trusted = await this.#trustedAmong(await readIssues(this.connection, filter), { readAdmitted: true });
    return trusted.sort((a, b) => a.number - b.number);
  }

  /** A feature's issues, open and closed. */
  feature(slug: string): Promise<Issue[]> {
    return this.list({ states: null, labels: [featureLabel(slug)] });
  }

  /** Reads issues in full. Those in `alreadyRead` cost no request. */
  async read(numbers: readonly number[], alreadyRead: readonly IssueDetails[] = []): Promise<CheckedIssue[]> {
    const known = alreadyRead.filter(({ issue }) => numbers.includes(issue.number));
    const unread = [...new Set(numbers)].filter((number) => !known.some(({ issue }) => issue.number === number));
    // The query also reads a target branch. Any will do, since it is not used here.
    const branch = this.connection.repository.defaultBranch ?? "main";
    if (unread.length > 0) known.push(...(await readIssueDetails(this.connection, branch, unread)).details);
    const trust = await this.connection.maintainers.among(known.flatMap(peopleIn));
    return known.map(({ issue, history }) => ({
      issue: asAdmitted(issue, trust),
      edits: history.edits,
      comments: history.comments.filter((comment) => trust.accepts(comment)),
      refusal: admissionHold(issue, history, trust),
    }));
  }

  /** Groups the trusted issues among `referrers` by the parent that they name. */
  async childrenByParent(
    referrers: readonly Referrer[],
    options: { readAdmitted: boolean },
  ): Promise<Map<number, number[]>> {
    const parentOf = ({ number, body }: Pick<Issue, "number" | "body">): number | undefined => {
      const { parent } = readRelations(body, this.connection.repository);
      return parent?.repo || parent?.number === number ? undefined : parent?.number;
    };
    const claimed = referrers.filter((referrer) => !referrer.dropped && parentOf(referrer));
    const children = new Map<number, number[]>();
    for (const child of await this.#trustedAmong(claimed, options)) {
      const parent = parentOf(child);
      if (parent) children.set(parent, [...(children.get(parent) ?? []), child.number]);
    }
    return children;
  }

  /** For each task's number, the issue that is its context: its parent if that is trusted, or else its feature's PRD. */
  async parentsOf(
    tasks: readonly { issue: Issue; parentLink?: IssueLink }[],
    alreadyRead: readonly IssueDetails[],
  ): Promise<Map<number, CheckedIssue>> {
    const parents = new Map<number, CheckedIssue>();
    const assign = async (pairs: [task: number, parent: number][]): Promise<void> => {
      const found = await this.read(pairs.map(([, parent]) => parent).filter(isIssueNumber), alreadyRead);
      for (const [task, number] of pairs) {
        const parent = found.find(({ issue, refusal }) => issue.number === number && !refusal);
        if (parent) parents.set(task, parent);
      }
    };
    await assign(
      tasks.map(({ issue, parentLink }) => [issue.number, parentLink && !parentLink.repo ? parentLink.number : 0]),
    );
    const byFeature: [number, number][] = [];
    for (const { issue } of tasks) {
      const [slug] = featuresOf(issue);
      if (slug && !parents.has(issue.number)) byFeature.push([issue.number, await this.#prdNumbers.forceFetch(slug)]);
    }
    await assign(byFeature);
    return parents;
  }

  /** It takes a request to find out whether a stranger's issue was admitted. Without `readAdmitted`, none counts. */
  async #trustedAmong<T extends Referrer>(
    issues: T[],
    { readAdmitted }: { readAdmitted: boolean },
  ): Promise<(T | Issue)[]> {
    const trust = await this.connection.maintainers.among(issues.map(({ author }) => author));
    const labelled = issues.filter((issue) => !trust.isMaintainer(issue.author) && admittingLabels(issue).length > 0);
    const read = await this.read(readAdmitted ? labelled.map(({ number }) => number) : []);
    const admitted = read.flatMap(({ issue, refusal }) => (refusal ? [] : issue));
    return [...issues.filter(({ author }) => trust.isMaintainer(author)), ...admitted];
  }
}

/** The PRD among a feature's issues. An open one is preferred to one that an earlier round of the feature closed. */
export function prdAmong(issues: readonly Issue[]): Issue | undefined {
  const prds = issues.filter((issue) => hasLabel(issue, PRD));
  return prds.find(({ closed }) => !closed) ?? prds.at(-1);
}
