/** Whose issues Ralph may work on. */
import type { IgnoredHold } from "../../../model/task.ts";
import { ADMITTED, sameName, slugOf } from "../../shared/labels.ts";
import {
  allCommentsOn,
  type Authorship,
  type IssueDetails,
  type IssueHistory,
  type Issue,
  type Login,
} from "../read/types.ts";
import { authorsOf, type Trust } from "./maintainers.ts";

export const admittingLabels = ({ labels }: Pick<Issue, "labels">): string[] =>
  labels.filter((label) => sameName(label, ADMITTED) || slugOf(label) !== undefined);

export const peopleInSummary = ({ author, closingPulls, commenters }: Issue): Login[] => [
  author,
  ...closingPulls.map((pull) => pull.author),
  ...commenters,
];

/** Every account whose permission matters to the issue or its pull request. */
export function peopleIn({ issue, history, pull }: Pick<IssueDetails, "issue" | "history" | "pull">): Login[] {
  const comments = [...history.comments, ...(pull ? allCommentsOn(pull) : [])];
  const admitters = history.labelled.filter(
    ({ label }) => sameName(label, ADMITTED) || admittingLabels(issue).includes(label),
  );
  const acts = admitters.length > 0 ? [...admitters, ...history.edits, ...history.unlabelled] : [];
  return [
    ...peopleInSummary(issue),
    pull?.author ?? issue.author,
    ...history.closingPulls.map(({ author }) => author),
    ...acts.map(({ by }) => by),
    ...comments.flatMap(authorsOf),
  ];
}

/**
 * The hold on an untrusted issue. A stranger's issue is admitted only if a maintainer added the label (an issue
 * template adds labels for anyone), and no stranger has edited the issue since. Nor may its author have reopened
 * it, since closing stops a call and reopening would start another, without end.
 */
export function admissionHold(issue: Issue, history: IssueHistory | undefined, trust: Trust): IgnoredHold | undefined {
  if (trust.isMaintainer(issue.author)) return undefined;
  const labels = admittingLabels(issue);
  const approvals = labels
    .flatMap((name) => history?.labelled.findLast(({ label }) => sameName(label, name)) ?? [])
    .filter(({ by }) => trust.isMaintainer(by));
  const edits = history?.edits.filter(({ by }) => !trust.isMaintainer(by)) ?? [];
  const reopening = history?.lastReopened?.by === issue.author ? [history.lastReopened] : [];
  // Timestamps are whole seconds, so an act in the same second as the label may have come after it.
  const wereAdmitted = (acts: Authorship[]): boolean =>
    approvals.some((approval) => acts.every(({ at }) => at < approval.at));
  if (wereAdmitted([...edits, ...reopening])) return undefined;

  if (trust.cannotAsk) {
    const why = `This token may not ask whether ${issue.author} is a maintainer.`;
    return { kind: "ignored", why, next: "Use a token with write permission, or list the account in `trusted`." };
  }
  const [label] = labels;
  const again = `read it, then remove the label \`${approvals[0]?.label ?? label}\` and add it again`;
  return {
    kind: "ignored",
    why:
      approvals.length > 0
        ? `It was ${wereAdmitted(edits) ? "reopened by its author" : "edited"} after a maintainer admitted it.`
        : `${issue.author}, who wrote it, is not a maintainer.`,
    next: `To admit it, ${label ? again : `read it and add the label \`${ADMITTED}\``}.`,
  };
}
