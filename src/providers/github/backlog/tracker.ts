import { UserError } from "../../../errors.ts";
import { type FoundPrd, type Prd, type PrdChange, touchedTasks, type Tracker } from "../../../model/prd.ts";
import { inertMarkdown } from "../../../text/inert.ts";
import { readRelations } from "../../shared/dependency-text.ts";
import type { TrustedIssues } from "./trusted-issues.ts";
import type { Connection } from "../connect.ts";
import { findFeature } from "../feature/feature.ts";
import { featuresOf, hasLabel, PRD } from "../../shared/labels.ts";
import { isIssueNumber, nameOf } from "../../shared/issue-links.ts";
import { BODY_LIMIT } from "../../shared/comment-wording.ts";
import type { Issue } from "../read/types.ts";
import { PrdFiling } from "../write/prd-filing.ts";
import { prdOfFeature, prdOfIssue, slugsAmong } from "./issues-to-prd.ts";

/** Planning's view of the issues, as PRDs with tasks. */
export class IssueTracker implements Tracker {
  constructor(
    private readonly connection: Connection,
    private readonly trusted: TrustedIssues,
  ) {}

  async list(): Promise<Prd[]> {
    const [open, finished] = await Promise.all([
      this.trusted.list({ states: ["OPEN"], labels: null }),
      this.trusted.list({ states: ["CLOSED"], labels: [PRD] }),
    ]);
    const issues = [...finished, ...open];
    const lookup = { repository: this.connection.repository, slugs: slugsAmong(issues) };
    const issuesOf = (slug: string): Issue[] => issues.filter((issue) => featuresOf(issue).includes(slug));
    const features = [...new Set(issues.flatMap(featuresOf))].map((slug) => prdOfFeature(slug, issuesOf(slug), lookup));
    return [...features, ...open.filter((issue) => featuresOf(issue).length === 0).map(prdOfIssue)];
  }

  async find(name: string): Promise<FoundPrd> {
    if (!/^#?\d+$/.test(name))
      return { prd: await this.feature(await findFeature(this.connection, name)), comments: [] };
    const number = Number(name.replace("#", ""));
    const [found] = await this.trusted.read([number].filter(isIssueNumber));
    if (!found)
      throw new UserError(
        `${this.connection.repository.name} has no issue #${number}.`,
        "`ralph status` lists the open issues.",
      );
    const { issue, refusal } = found;
    if (refusal) throw new UserError(`#${number} is not trusted. ${refusal.why}`, refusal.next ?? "");
    const comments = found.comments.map(({ by, body }) => `${by}:\n${body}`);
    const [slug] = featuresOf(issue);
    if (slug === undefined) return { prd: prdOfIssue(issue), comments };
    return { prd: await this.feature(slug), task: hasLabel(issue, PRD) ? undefined : nameOf(issue), comments };
  }

  /** A feature's PRD with all its tasks, closed ones included. */
  async feature(slug: string): Promise<Prd> {
    const [issues, prds] = await Promise.all([
      this.trusted.feature(slug),
      this.trusted.list({ states: null, labels: [PRD] }),
    ]);
    return prdOfFeature(slug, issues, { repository: this.connection.repository, slugs: slugsAmong(prds) });
  }

  objections(change: PrdChange): string[] {
    const { old, prd } = change;
    const faults: string[] = [];
    if (old && !old.id.startsWith("#") && (prd.title !== old.title || prd.body !== old.body)) {
      faults.push(`${old.id} has no PRD issue, so only its tasks can change.`);
    }
    const touched = touchedTasks(change).filter(({ task }) => task.state !== "dropped");
    for (const { id, body } of [{ id: "The PRD", body: prd.body }, ...touched.map(({ task }) => task)]) {
      if (inertMarkdown(body).length > BODY_LIMIT) faults.push(`${id} is longer than an issue can be.`);
    }
    // A run also reads dependencies from a task's text, so the text must name none that the user has not confirmed.
    for (const { old: before, task } of touched) {
      const [then, now] = [before?.body ?? "", task.body].map((body) =>
        readRelations(body, this.connection.repository),
      );
      const isKept = (name: string): boolean =>
        task.dependsOn.includes(name) ||
        (!before?.dependsOn.includes(name) && (then?.dependencies.map(nameOf).includes(name) ?? false));
      const unconfirmed = now?.dependencies.map(nameOf).filter((name) => !isKept(name)) ?? [];
      const waitsFor = [...unconfirmed, ...(now?.prose && now.prose !== then?.prose ? [`"${now.prose}"`] : [])];
      if (waitsFor.length > 0) {
        faults.push(
          `The text of ${task.id} reads as if it waited for ${waitsFor.join(", ")}, which is none of its dependencies. Reword it.`,
        );
      }
    }
    return faults;
  }

  async save(change: PrdChange): Promise<string[]> {
    const awaited = new Map<string, string[]>();
    for (const slug of new Set([...change.prd.after, ...(change.old?.after ?? [])])) {
      const issues = await this.trusted.feature(slug);
      // A PRD's issue closes when its feature is merged, which is when others can build on it.
      const prds = issues.filter((issue) => hasLabel(issue, PRD));
      awaited.set(slug, (prds.length > 0 ? prds : issues).map(nameOf));
    }
    return new PrdFiling(this.connection, change, awaited).file();
  }
}
