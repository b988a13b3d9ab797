import { UserError } from "../../../errors.ts";
import { type FoundPrd, type Prd, type PrdChange, touchedTasks, type Tracker } from "../../../model/prd.ts";
import { inertMarkdown } from "../../../text/inert.ts";
import { readRelations } from "../../shared/dependency-text.ts";
import { asAdmitted, Briefs } from "../backlog/brief.ts";
import type { Connection } from "../connect.ts";
import { findFeature } from "../feature/feature.ts";
import { featuresOf, hasLabel, PRD } from "../labels.ts";
import { isIssueNumber, nameOf } from "../branch-names.ts";
import { readDossiers } from "../read/issues.ts";
import type { Issue } from "../read/types.ts";
import { distrust, peopleIn } from "../trust/admission.ts";
import { Maintainers } from "../trust/maintainers.ts";
import { BODY_LIMIT } from "../../shared/comment-wording.ts";
import { Filing } from "./filing.ts";
import { featureFrom, loneIssue, slugsAmong } from "./prds.ts";

/** The backlog as issues. Only what maintainers wrote or admitted is read, since it goes into prompts. */
export class IssueTracker implements Tracker {
  readonly #connection: Connection;
  readonly #maintainers: Maintainers;
  readonly #briefs: Briefs;
  /** Issues are read together with a branch. Which one does not matter here. */
  readonly #branch: string;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#branch = connection.repository.defaultBranch ?? "main";
    this.#maintainers = new Maintainers(connection, { write: false });
    this.#briefs = new Briefs(connection, this.#maintainers, this.#branch);
  }

  async list(): Promise<Prd[]> {
    const [open, finished] = await Promise.all([
      this.#briefs.trusted({ states: ["OPEN"], labels: null }),
      this.#briefs.trusted({ states: ["CLOSED"], labels: [PRD] }),
    ]);
    const issues = [...finished, ...open];
    const surrounding = { repository: this.#connection.repository, slugs: slugsAmong(issues) };
    const features = [...new Set(issues.flatMap(featuresOf))].map((slug) =>
      featureFrom(
        slug,
        issues.filter((issue) => featuresOf(issue).includes(slug)),
        surrounding,
      ),
    );
    return [...features, ...open.filter((issue) => featuresOf(issue).length === 0).map(loneIssue)];
  }

  async find(name: string): Promise<FoundPrd> {
    if (!/^#?\d+$/.test(name))
      return { prd: await this.feature(await findFeature(this.#connection, name)), comments: [] };
    const { issue, comments } = await this.#issue(Number(name.replace("#", "")));
    const [slug] = featuresOf(issue);
    if (slug === undefined) return { prd: loneIssue(issue), comments };
    return { prd: await this.feature(slug), task: hasLabel(issue, PRD) ? undefined : nameOf(issue), comments };
  }

  /** With its closed tasks. */
  async feature(slug: string): Promise<Prd> {
    const [issues, prds] = await Promise.all([
      this.#briefs.feature(slug),
      this.#briefs.trusted({ states: null, labels: [PRD] }),
    ]);
    return featureFrom(slug, issues, { repository: this.#connection.repository, slugs: slugsAmong(prds) });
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
    // A run reads dependencies from the text too, where nobody would have agreed to them.
    for (const { old: before, task } of touched) {
      const [then, now] = [before?.body ?? "", task.body].map((body) =>
        readRelations(body, this.#connection.repository),
      );
      const isKept = (name: string): boolean =>
        task.dependsOn.includes(name) ||
        (!before?.dependsOn.includes(name) && (then?.dependencies.map(nameOf).includes(name) ?? false));
      const strays = now?.dependencies.map(nameOf).filter((name) => !isKept(name)) ?? [];
      const waitsFor = [...strays, ...(now?.prose && now.prose !== then?.prose ? [`"${now.prose}"`] : [])];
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
      const issues = await this.#briefs.feature(slug);
      // A PRD's issue closes when its feature is merged, which is when others can build on it.
      const prds = issues.filter((issue) => hasLabel(issue, PRD));
      awaited.set(slug, (prds.length > 0 ? prds : issues).map(nameOf));
    }
    return new Filing(this.#connection, change, awaited).file();
  }

  async #issue(number: number): Promise<{ issue: Issue; comments: string[] }> {
    const { dossiers } = await readDossiers(this.#connection, this.#branch, [number].filter(isIssueNumber));
    const [dossier] = dossiers;
    if (!dossier) {
      throw new UserError(
        `${this.#connection.repository.name} has no issue #${number}.`,
        "`ralph status` lists the open issues.",
      );
    }
    const { issue, history } = dossier;
    const trust = await this.#maintainers.among(peopleIn(dossier));
    const doubt = distrust(issue, history, trust);
    if (doubt) throw new UserError(`#${number} is not trusted. ${doubt.why}`, doubt.next ?? "");
    const comments = history.comments
      .filter((comment) => trust.accepts(comment))
      .map(({ by, body: text }) => `${by}:\n${text}`);
    return { issue: asAdmitted(issue, trust), comments };
  }
}
