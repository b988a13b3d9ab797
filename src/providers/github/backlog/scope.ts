/** Which issues a run covers, and why one of them is not to be worked on. */
import type { Hold } from "../../../model/task.ts";
import { oneLine } from "../../../text/bound.ts";
import { BLOCKED, featureLabel, featuresOf, FOR_PEOPLE, hasLabel, PRD } from "../../shared/labels.ts";
import { holdLabel } from "../../shared/holds.ts";
import { UNLINKED } from "../../shared/markers.ts";
import type { Issue } from "../read/types.ts";

export interface IssueScope {
  /** The feature's slug. */
  label?: string;
  issue?: number;
  requireLabel?: string;
  /** The branch that changes merge into. */
  target: string;
}

/** The label that every issue in scope bears. */
export const listingLabel = ({ label, requireLabel }: IssueScope): string | undefined =>
  label === undefined ? requireLabel : featureLabel(label);

export function covers(scope: IssueScope, issue: Pick<Issue, "number" | "labels">): boolean {
  if (scope.issue !== undefined) return issue.number === scope.issue;
  const label = listingLabel(scope);
  return label === undefined || hasLabel(issue, label);
}

/** The feature that an issue belongs to, if the run covers the whole backlog and so leaves features alone. */
export const otherFeature = (scope: IssueScope, issue: Issue): string | undefined =>
  scope.label === undefined && scope.issue === undefined ? featuresOf(issue)[0] : undefined;

export function describeScope(scope: IssueScope, repo: string): string {
  const listed = listingLabel(scope);
  if (scope.issue !== undefined) return `issue #${scope.issue} in ${repo}`;
  return `issues${listed === undefined ? "" : ` labelled ${listed}`} in ${repo}`;
}

export interface HoldFacts {
  issue: Issue;
  untrusted?: Hold;
  /** A dependency that is written as prose. */
  prose?: string;
  /** What Ralph said when it escalated the task, if nobody has resumed it since. */
  escalation?: string;
}

/** Why Ralph does not work on an issue. One that the user named is never just ignored, so the run ends unfinished. */
export function holdOn(scope: IssueScope, facts: HoldFacts): Hold | undefined {
  const hold = whyIgnored(scope, facts) ?? waitsForPerson(scope, facts);
  if (hold?.kind !== "ignored" || scope.issue === undefined) return hold;
  return { kind: "person", why: hold.why, next: hold.next ?? "Name another issue." };
}

function whyIgnored(scope: IssueScope, { issue, untrusted }: HoldFacts): Hold | undefined {
  const ignored = (why: string, next?: string): Hold => ({ kind: "ignored", why, next });
  const feature = otherFeature(scope, issue);
  if (feature) return ignored(`Part of the feature ${feature}.`, `See \`ralph status --label ${feature}\`.`);
  if (untrusted) return untrusted;
  if (hasLabel(issue, PRD)) return ignored("A PRD, which is context for its tasks.");
  return issue.container ? ignored("Its sub-issues are the tasks.", "Close it once they are done.") : undefined;
}

function waitsForPerson({ requireLabel }: IssueScope, { issue, prose, escalation }: HoldFacts): Hold | undefined {
  const person = (why: string, next: string): Hold => ({ kind: "person", why, next });
  const remove = (label: string): string => `Remove the label \`${label}\` from #${issue.number} to let Ralph go on.`;
  const blocked = hasLabel(issue, BLOCKED);
  const reserved = FOR_PEOPLE.find((label) => hasLabel(issue, label)) ?? holdLabel(issue);
  if (issue.body.split("\n").some((line) => line.trim() === UNLINKED)) {
    return person(
      "Its dependencies are still being linked.",
      "If the command that filed it was cut off, run that again.",
    );
  }
  if (requireLabel && !hasLabel(issue, requireLabel)) {
    return person(`It lacks the label \`${requireLabel}\`, which require_label asks for.`, "Add the label.");
  }
  if (blocked && escalation !== undefined) {
    return person(`Escalated: ${oneLine(escalation.split(/\n\s*\n/)[0] ?? "", 200)}`, remove(BLOCKED));
  }
  if (reserved) return person(`Labelled \`${reserved}\`.`, remove(reserved));
  if (prose)
    return person(`It waits for something that is no issue: "${prose}"`, 'Name an issue there, or write "None".');
  if (issue.hiddenBlocker) {
    return person("It is blocked by an issue that the token cannot see.", "Give the token access, or remove the link.");
  }
  return blocked ? { kind: "blocked", why: `Labelled \`${BLOCKED}\`.`, next: remove(BLOCKED) } : undefined;
}
