/** Which issues a run covers. */
import { featureLabel, featuresOf, hasLabel } from "../../shared/labels.ts";
import type { Issue } from "../read/types.ts";

export interface IssueScope {
  /** The feature's slug. */
  label?: string;
  /** The issues that the user named. */
  issues?: readonly number[];
  requireLabel?: string;
  /** The branch that changes merge into. */
  target: string;
}

/** The label that every issue in scope bears. */
export const listingLabel = ({ label, requireLabel }: IssueScope): string | undefined =>
  label === undefined ? requireLabel : featureLabel(label);

export function covers(scope: IssueScope, issue: Pick<Issue, "number" | "labels">): boolean {
  if (scope.issues) return scope.issues.includes(issue.number);
  const label = listingLabel(scope);
  return label === undefined || hasLabel(issue, label);
}

/** The feature that an issue belongs to, but only in a run over the whole backlog, which leaves such issues alone. */
export const otherFeature = (scope: IssueScope, issue: Issue): string | undefined =>
  scope.label === undefined && !scope.issues ? featuresOf(issue)[0] : undefined;

export function describeScope(scope: IssueScope, repo: string): string {
  const listed = listingLabel(scope);
  const named = scope.issues?.map((number) => `#${number}`);
  if (named) return `${named.length > 1 ? "issues" : "issue"} ${named.join(", ")} in ${repo}`;
  return `issues${listed === undefined ? "" : ` labelled ${listed}`} in ${repo}`;
}
