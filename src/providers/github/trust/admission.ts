/** Whose issues Ralph may work on. */
import type { Hold } from "../../../model/task.ts";
import { ADMITTED, sameName, slugOf } from "../../shared/labels.ts";
import type { IssueDetails, IssueHistory, Issue, Login, Comment } from "../read/types.ts";
import type { Trust } from "./maintainers.ts";

export const admittingLabels = ({ labels }: Issue): string[] =>
  labels.filter((label) => sameName(label, ADMITTED) || slugOf(label) !== undefined);

/** Everyone whose word on a details could count. */
export function peopleIn({ issue, history, pull }: IssueDetails): Login[] {
  const writings: Comment[] = [
    ...history.comments,
    ...(pull ? [...pull.comments, ...pull.reviews, ...pull.threads.flatMap(({ comments }) => comments)] : []),
  ];
  const admitters = history.labelled.filter(({ label }) => admittingLabels(issue).includes(label));
  const acts = admitters.length > 0 ? [...admitters, ...history.edits] : [];
  return [
    issue.author,
    pull?.author ?? issue.author,
    ...acts.map(({ by }) => by),
    ...writings.flatMap(({ by, editor = by }) => [by, editor]),
  ];
}

/**
 * Why the issue is not to be trusted, if it is not. A label admits it only where a maintainer added it, since an issue
 * template adds labels for anyone, and only the text that the maintainer saw.
 */
export function admissionHold(issue: Issue, history: IssueHistory | undefined, trust: Trust): Hold | undefined {
  if (trust.isMaintainer(issue.author)) return undefined;
  const labels = admittingLabels(issue);
  const approvals = labels
    .flatMap((name) => history?.labelled.findLast(({ label }) => sameName(label, name)) ?? [])
    .filter(({ by }) => trust.isMaintainer(by));
  const edits = history?.edits.filter(({ by }) => !trust.isMaintainer(by)) ?? [];
  // Times are whole seconds, and an edit in the label's own second may have come after it.
  if (approvals.some((approval) => edits.every(({ at }) => at < approval.at))) return undefined;

  if (trust.blind) {
    const why = `This token may not ask whether ${issue.author} is a maintainer.`;
    return { kind: "ignored", why, next: "Use a token with write permission, or list the account in `trusted`." };
  }
  const [label] = labels;
  const again = `read it, then remove the label \`${approvals[0]?.label ?? label}\` and add it again`;
  return {
    kind: "ignored",
    why:
      approvals.length > 0
        ? "It was edited after a maintainer admitted it."
        : `${issue.author}, who wrote it, is not a maintainer.`,
    next: `To admit it, ${label ? again : `read it and add the label \`${ADMITTED}\``}.`,
  };
}
