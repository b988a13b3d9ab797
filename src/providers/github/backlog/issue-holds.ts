/** Why Ralph does not work on an issue. */
import type { Hold } from "../../../model/task.ts";
import { oneLine } from "../../../text/bound.ts";
import { holdLabel } from "../../shared/do-not-merge.ts";
import { nameOf } from "../../shared/issue-links.ts";
import { ADMITTED, BLOCKED, FOR_PEOPLE, hasLabel, PRD, sameName } from "../../shared/labels.ts";
import { UNLINKED } from "../../shared/markers.ts";
import type { Issue, IssueHistory, Login } from "../read/types.ts";
import type { ActiveEscalation } from "../trust/maintainer-comments.ts";
import type { Trust } from "../trust/maintainers.ts";
import { type IssueScope, otherFeature } from "./scope.ts";

export interface HoldFacts {
  issue: Issue;
  history?: IssueHistory;
  trust: Trust;
  /** The token's account. */
  viewer: Login;
  skipLabels: readonly string[];
  untrusted?: Hold;
  /** A dependency that is written as prose. */
  prose?: string;
  escalation?: ActiveEscalation;
}

const CHILDREN_NAMED = 5;

const ignored = (why: string, next?: string): Hold => ({ kind: "ignored", why, next });
const person = (why: string, next: string): Hold => ({ kind: "person", why, next });

/** An issue named with `--issue` is never ignored. It waits for a person, so that the run ends as unfinished. */
const heldIfNamed = (scope: IssueScope, hold: Hold): Hold =>
  hold.kind === "ignored" && scope.issues ? person(hold.why, hold.next ?? "Name another issue.") : hold;

export function holdOn(scope: IssueScope, facts: HoldFacts): Hold | undefined {
  const hold = whyNoTask(scope, facts) ?? whyLeftAlone(scope, facts) ?? waitsForPerson(scope, facts);
  return hold && heldIfNamed(scope, hold);
}

/** The hold on an issue that trusted issues name as their parent. */
export function holdOnParent(scope: IssueScope, children: readonly number[]): Hold {
  const names = children.slice(0, CHILDREN_NAMED).map((number) => nameOf({ number }));
  const more = children.length > names.length ? ` and ${children.length - names.length} more` : "";
  const why = `It is the parent of ${names.join(", ")}${more}, and so no task itself.`;
  return heldIfNamed(scope, ignored(why, "Close it once its parts are done, or file what is left as another part."));
}

function whyNoTask(scope: IssueScope, { issue, untrusted }: HoldFacts): Hold | undefined {
  const feature = otherFeature(scope, issue);
  if (feature) {
    const next = `See \`ralph status --label ${feature}\`.`;
    return { kind: "ignored", why: `Part of the feature ${feature}.`, next, startedBy: `ralph run --label ${feature}` };
  }
  if (untrusted) return untrusted;
  if (hasLabel(issue, PRD)) return ignored("A PRD, which is context for its tasks.");
  return issue.hasSubIssues ? ignored("Its sub-issues are the tasks.", "Close it once they are done.") : undefined;
}

/** The issue is not meant to be implemented, or somebody else has taken it. */
function whyLeftAlone(scope: IssueScope, facts: HoldFacts): Hold | undefined {
  const { issue, history, trust, viewer, skipLabels } = facts;
  if (scope.issues || hasLabel(issue, ADMITTED)) return undefined;
  const label = skipLabels.find((name) => hasLabel(issue, name));
  const assignees = issue.assignees.filter((login) => !sameName(login, viewer));
  const pull = [...issue.closingPulls, ...(history?.closingPulls ?? [])].find(({ author }) =>
    trust.isMaintainer(author),
  );
  const why = [
    label && `Labelled \`${label}\`, which is in skip_labels.`,
    assignees.length > 0 && `Assigned to ${assignees.join(", ")}.`,
    pull && `${pull.author} has an open pull request that closes it: ${nameOf(pull)}.`,
  ].find(Boolean);
  if (!why) return undefined;
  const override = `add the label \`${ADMITTED}\``;
  // A feature is finished only when all of its tasks are closed, so none of them is just ignored.
  if (scope.label !== undefined) return person(why, `Close it, or ${override} to have Ralph take it.`);
  return ignored(why, `To have Ralph take it, ${override}.`);
}

/** An escalation's text is a paragraph that says why, and then the details. */
function holdOfEscalation({ number }: Issue, { text, purpose }: ActiveEscalation["note"]): Hold {
  const [why = ""] = text.split(/\n\s*\n/, 1);
  if (purpose === "question") {
    const next = `Answer with a comment \`/ralph ANSWER\` on #${number}, or run: ralph resume ${number} "ANSWER"`;
    return { kind: "person", why, next, question: text.slice(why.length).trim() || undefined };
  }
  return person(
    purpose === "hold" ? oneLine(text, 400) : `Escalated: ${oneLine(why, 200)}`,
    `Remove the label \`${BLOCKED}\` from #${number}, comment \`/ralph\` there, or run: ralph resume ${number}`,
  );
}

function waitsForPerson({ requireLabel }: IssueScope, { issue, prose, escalation }: HoldFacts): Hold | undefined {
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
  if (blocked && escalation && !escalation.answeredBy) return holdOfEscalation(issue, escalation.note);
  if (reserved) return person(`Labelled \`${reserved}\`.`, remove(reserved));
  if (prose)
    return person(`It waits for something that is no issue: "${prose}"`, 'Name an issue there, or write "None".');
  if (issue.hiddenBlocker) {
    return person("It is blocked by an issue that the token cannot see.", "Give the token access, or remove the link.");
  }
  if (!blocked) return undefined;
  if (escalation) return { kind: "answered", why: `${escalation.answeredBy} has answered.` };
  return { kind: "blocked", why: `Labelled \`${BLOCKED}\`.`, next: remove(BLOCKED) };
}
