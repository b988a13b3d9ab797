/** A pull request as the engine sees it. */
import type { Basis, Change, Note } from "../../../model/task.ts";
import { holdLabel, isWipTitle } from "../../shared/do-not-merge.ts";
import { readPullMarker } from "../../shared/markers.ts";
import { readPullText } from "./pull-text.ts";
import { unreadRequests } from "./revision.ts";
import { BLOCKED, hasLabel, NEEDS_REVIEW } from "../../shared/labels.ts";
import type { Comment, Pull } from "../read/types.ts";
import { activeEscalation } from "../trust/maintainer-comments.ts";
import { mayOpenPull, type Trust } from "../trust/maintainers.ts";
import { notesOn, latestDecisions } from "./notes.ts";
import type { BranchRules } from "./branch-rules.ts";

export interface PullFacts extends Pick<Change, "checks" | "uncertainChecks"> {
  /** The commit that the pull request's branch is at. */
  head?: string;
  trust: Trust;
  rules?: BranchRules;
  /** GitHub has just refused to merge this head, so its state BLOCKED is not stale. */
  refusedLately?: boolean;
  /** The title and text of what the pull request is for. */
  subject: string;
  issueComments?: readonly Comment[];
}

/**
 * GitHub can go on saying BLOCKED for hours after the last check has passed, while the merge would work. Trying it is
 * safe only where Ralph sees every rule met, since an admin's merge succeeds whatever the rules say.
 */
function isBlockStale(pull: Pull, { rules, checks, refusedLately }: PullFacts): boolean {
  if (!rules || rules.hasOpaqueRule || refusedLately) return false;
  const { requiredChecks, approvals, resolvedThreads } = rules;
  // No visible rule explains the block. Trying is safe only if GitHub would hold this token to a hidden one.
  if (requiredChecks.length === 0 && approvals === 0 && !resolvedThreads) return !pull.viewerCanMergeAsAdmin;
  return (
    requiredChecks.every((required) => checks.some(({ name, state }) => name === required && state === "passed")) &&
    (approvals === 0 || pull.reviewDecision === "APPROVED") &&
    (!resolvedThreads || pull.threads.every(({ resolved }) => resolved))
  );
}

function mergeabilityOf(pull: Pull, facts: PullFacts): Change["mergeability"] {
  if (pull.headRefOid !== facts.head) return "unknown";
  if (pull.isInMergeQueue) return "queued";
  if (pull.mergeable === "CONFLICTING") return "conflicting";
  if (pull.mergeable === "UNKNOWN") return "unknown";
  const states: Partial<Record<string, Change["mergeability"]>> = {
    UNKNOWN: "unknown",
    DIRTY: "conflicting",
    BEHIND: "behind",
    // A merge queue enforces the rules itself, and its refusal names the rule that blocks.
    BLOCKED: pull.isMergeQueueEnabled || isBlockStale(pull, facts) ? "clear" : "blocked",
  };
  return states[pull.mergeStateStatus] ?? "clear";
}

/** Classic protection lets an admin's token merge regardless, so Ralph applies the rules itself. */
function objectionTo(pull: Pull, flagged: boolean, { trust, rules, subject }: PullFacts): Change["objection"] {
  const name = `pull request #${pull.number}`;
  // Anyone can open a pull request from any branch, and merging it would act on the closing keywords in their text.
  if (!mayOpenPull(pull.author, trust)) {
    const why = `${pull.author}, who opened its pull request, is not a maintainer.`;
    return { why, next: `Read ${name} and merge it yourself, or close it.` };
  }
  if (pull.madeDraftAgain) {
    return { why: "A person has made its pull request a draft again.", next: `Mark ${name} as ready for review.` };
  }
  const against = [...latestDecisions(pull, trust).values()].filter(({ state }) => state === "CHANGES_REQUESTED");
  if (against.length > 0 || pull.reviewDecision === "CHANGES_REQUESTED") {
    const who = against.map(({ by }) => by).join(", ");
    return {
      why: `${who || "A reviewer"} asked for changes, and must approve.`,
      next: `Have ${who || "that reviewer"} approve ${name}, or dismiss the review.`,
    };
  }
  if (pull.reviewDecision === "REVIEW_REQUIRED") {
    return { why: "The branch rules require a person's approval.", next: `Approve ${name}.` };
  }
  const holding = flagged ? [BLOCKED] : [NEEDS_REVIEW, BLOCKED];
  const label = holding.find((each) => hasLabel(pull, each)) ?? holdLabel(pull);
  if (label) {
    return { why: `Its pull request is labelled \`${label}\`.`, next: `Remove the label \`${label}\` from ${name}.` };
  }
  if (isWipTitle(pull.title, subject)) {
    const why = "The title of its pull request marks it as work in progress.";
    return { why, next: `Take that mark out of the title of ${name}.` };
  }
  if (!rules?.resolvedThreads || pull.threads.every(({ resolved }) => resolved)) return undefined;
  const why = "The branch rules require every conversation to be resolved.";
  return { why, next: `Resolve the open conversations on ${name}.` };
}

/**
 * Makes remarks of the `/ralph` comments that ask for no change: a bare one, and the answer to a question. The agent
 * that asked reads the answer when it goes on, whereas a request could only be fixed or disputed.
 */
function withAnswersAsRemarks(notes: readonly Note[], comments: readonly Comment[]): Note[] {
  let isAsking = false;
  return notes.map((note) => {
    if (note.kind === "escalation") isAsking = note.purpose === "question";
    if (note.kind === "verdict" || note.kind === "response") isAsking = false;
    if (note.kind !== "request" || !comments.some(({ id }) => id === note.id)) return note;
    const asksForNothing = isAsking || !note.text;
    isAsking = false;
    return asksForNothing ? { ...note, kind: "remark" } : note;
  });
}

export const basisOf = ({ author, body }: Pick<Pull, "author" | "body">, trust: Trust): Basis | undefined =>
  mayOpenPull(author, trust) ? readPullMarker(body)?.basis : undefined;

export function changeOf(pull: Pull, facts: PullFacts): Change {
  const { trust, checks, uncertainChecks, issueComments = [] } = facts;
  const basis = basisOf(pull, trust);
  const requests = pull.closed ? [] : unreadRequests(issueComments, pull, basis?.revision, trust);
  // Ralph removes `needs-human-review` only where its own escalation put it there.
  const escalation = activeEscalation({ threads: [pull.comments], unlabelled: pull.unlabelled }, NEEDS_REVIEW, trust);
  const flagged = hasLabel(pull, NEEDS_REVIEW) && escalation !== undefined;
  return {
    number: pull.number,
    url: pull.url,
    state: pull.mergedAt ? "merged" : pull.closed ? "closed" : "open",
    head: pull.headRefOid,
    base: pull.baseRefName,
    landed: pull.mergedAt ? pull.mergeCommit?.oid : undefined,
    draft: pull.isDraft && !pull.madeDraftAgain,
    basis,
    description: mayOpenPull(pull.author, trust) ? readPullText(pull) : undefined,
    flagged,
    notes: withAnswersAsRemarks(notesOn(pull, trust, requests), [...pull.comments, ...requests]),
    checks,
    uncertainChecks,
    mergeability: mergeabilityOf(pull, facts),
    objection: objectionTo(pull, flagged, facts),
  };
}
