/** A task's revision: a fingerprint of all that maintainers have asked for and said. */
import type { Change } from "../../../model/task.ts";
import { fingerprint } from "../../../text/names.ts";
import { withLineFeeds } from "../../../text/parse.ts";
import { allCommentsOn, type Authorship, type Comment, type Pull } from "../read/types.ts";
import { byMaintainers, isCommand } from "../trust/maintainer-comments.ts";
import type { Trust } from "../trust/maintainers.ts";

/** What was said on a pull request, apart from approvals. */
function feedbackOn(pull: Pull): Comment[] {
  // GitHub dismisses an approval on a push, and its text must not start to count then.
  const reviews = pull.reviews.filter(
    ({ state, body }) => state !== "APPROVED" && state !== "DISMISSED" && body.trim(),
  );
  return allCommentsOn({ ...pull, reviews });
}

interface TaskText {
  title: string;
  body: string;
  parent?: { title: string; body: string };
  /** The comments on the issue. */
  comments: readonly Comment[];
  openPull?: Pull;
  /** When maintainers admitted the reporter's comments. The comments are left out, so no stranger changes a revision. */
  admissions?: readonly number[];
}

/** `FINGERPRINT.TIME`, where the time is that of the latest `/ralph` comment on the issue, in seconds. */
export function revisionOf(
  { title, body, parent, comments, openPull, admissions = [] }: TaskText,
  trust: Trust,
): string {
  const onIssue = byMaintainers(comments, trust);
  const said = [...onIssue, ...byMaintainers(openPull ? feedbackOn(openPull) : [], trust)];
  // People tick off a PRD's checklist as its tasks are merged, which changes nothing for the remaining ones.
  const prd = parent?.body.replace(/(?<=^\s*[-*+] \[)x(?=\])/gim, " ") ?? "";
  const texts = [title, body, parent?.title ?? "", prd, ...said.map((comment) => `${comment.id} ${comment.body}`)];
  texts.push(...admissions.map(String));
  const lastCommandAt = onIssue.findLast((comment) => isCommand(comment.body))?.at ?? 0;
  return `${fingerprint(...texts.map((text) => withLineFeeds(text).trim()))}.${lastCommandAt / 1000}`;
}

interface TaskHistory {
  pull: Pull;
  /** The comments on the issue. */
  comments: readonly Comment[];
  /** The edits of the issue and of its parent. */
  edits: readonly Authorship[];
  /** The pull request is open and Ralph's own, and no reporter's comments were admitted. */
  mayAssumeBasis: boolean;
}

/**
 * An earlier release stored no revision with its verdicts, and no basis with its pull requests. The current revision is
 * filled in where the history shows that the task cannot have changed since.
 */
export function withAssumedRevision(change: Change, revision: string, history: TaskHistory, trust: Trust): Change {
  const { pull, comments, edits, mayAssumeBasis } = history;
  const said = byMaintainers([...comments, ...feedbackOn(pull)], trust);
  const events = [...said, ...edits];
  if (said.some(({ editor }) => editor) || events.some(({ at }) => at >= Date.parse(pull.createdAt))) return change;
  const notes = change.notes.map((note) =>
    note.kind === "verdict" && !note.bot && !note.revision ? { ...note, revision } : note,
  );
  // The implementing call ran before the pull request was opened, so it may have missed an edit or comment of any age.
  const assumed = mayAssumeBasis && events.length === 0 ? { revision, targets: [] } : undefined;
  return { ...change, notes, basis: change.basis ?? assumed };
}

/**
 * Maintainers' comments on the issue, from the first `/ralph` request that the implementing call did not read. That
 * call read the revision `implemented`. Without one, it is taken to have read all that is older than the pull request.
 */
export function unreadRequests(
  comments: readonly Comment[],
  pull: Pull,
  implemented: string | undefined,
  trust: Trust,
): Comment[] {
  const seconds = implemented?.split(".")[1];
  const readUpTo = seconds === undefined ? Date.parse(pull.createdAt) - 1 : Number(seconds) * 1000;
  const said = byMaintainers(comments, trust);
  const first = said.findIndex((comment) => comment.at > readUpTo && isCommand(comment.body));
  return first < 0 ? [] : said.slice(first);
}
