/** Issues, read as PRDs with their tasks. */
import type { PlannedTask, Prd } from "../../../model/prd.ts";
import { fromInertMarkdown } from "../../../text/inert.ts";
import { readRelations } from "../../shared/dependency-text.ts";
import { prdAmong } from "./trusted-issues.ts";
import type { GitHubRepository } from "../connect.ts";
import { featureLabel, featuresOf, FOR_PEOPLE, hasLabel, isUrgent, PRD } from "../../shared/labels.ts";
import { nameOf } from "../../shared/issue-links.ts";
import type { Issue } from "../read/types.ts";
import { textOf } from "../write/issue-header.ts";

interface PrdLookup {
  repository: GitHubRepository;
  /** Each PRD issue's slug, by the issue's name. */
  slugs: ReadonlyMap<string, string>;
}

export const slugsAmong = (issues: readonly Issue[]): Map<string, string> =>
  new Map(
    issues.flatMap((issue) =>
      hasLabel(issue, PRD) ? featuresOf(issue).map((slug) => [nameOf(issue), slug] as const) : [],
    ),
  );

const plainText = ({ body }: Issue): string => fromInertMarkdown(textOf(body));

export const prdOfIssue = (issue: Issue): Prd => ({
  id: nameOf(issue),
  slug: "",
  title: issue.title,
  body: plainText(issue),
  after: [],
  done: issue.closed,
  tasks: [],
});

/** `issues` bear the feature's label. If none of them is a PRD, the result has the label as its id, and no text. */
export function prdOfFeature(slug: string, issues: readonly Issue[], { repository, slugs }: PrdLookup): Prd {
  const prd = prdAmong(issues);
  const after = new Set<string>();
  const tasks = issues
    .filter((issue) => !hasLabel(issue, PRD))
    .map((issue): PlannedTask => {
      const id = nameOf(issue);
      const blockers = new Set([...readRelations(issue.body, repository).dependencies, ...issue.blockers].map(nameOf));
      for (const name of blockers) {
        const other = slugs.get(name);
        if (other === undefined || other === slug) continue;
        after.add(other);
        blockers.delete(name);
      }
      const open = FOR_PEOPLE.some((label) => hasLabel(issue, label)) ? "held" : "open";
      const state = issue.closed ? (issue.dropped ? "dropped" : "done") : open;
      return {
        id,
        title: issue.title,
        body: plainText(issue),
        dependsOn: [...blockers],
        urgent: isUrgent(issue),
        state,
      };
    });
  const whole = prd ? prdOfIssue(prd) : { id: featureLabel(slug), title: slug, body: "", done: false };
  return { ...whole, slug, after: [...after], tasks };
}
