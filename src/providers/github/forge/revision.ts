/** A task's revision: a fingerprint of all that maintainers have asked for and said. */
import type { Basis, Note } from "../../../model/task.ts";
import { outsideCode } from "../../../text/code-blocks.ts";
import { fingerprint } from "../../../text/names.ts";
import { withLineFeeds } from "../../../text/parse.ts";
import { readMarker } from "../../shared/markers.ts";
import type { Authorship, Comment, Pull } from "../read/types.ts";
import type { Trust } from "../trust/maintainers.ts";

/** It may start any line, since people quote a question above their answer. A path such as `/ralph/prds` is none. */
const COMMAND = /^ {0,3}\/ralph(?![\w/-]|\.\w)[:,]?\s*/im;

export const withoutCommand = (body: string): string => outsideCode(body, (prose) => prose.replace(COMMAND, ""));
export const isCommand = (body: string): boolean => withoutCommand(body) !== body;

/** Maintainers' own words. Ralph may write under a maintainer's account, so its comments are told by their markers. */
export const byMaintainers = (comments: readonly Comment[], trust: Trust): Comment[] =>
  comments.filter((comment) => trust.accepts(comment) && !readMarker(comment));

function discussionOf({ comments, reviews, threads }: Pull): Comment[] {
  // GitHub dismisses an approval on a push, which must not make its text count.
  const critical = reviews.filter(({ state, body }) => state !== "APPROVED" && state !== "DISMISSED" && body.trim());
  return [...comments, ...critical, ...threads.flatMap((thread) => thread.comments)];
}

interface TaskText {
  title: string;
  body: string;
  parent?: { title: string; body: string };
  /** The comments on the issue. */
  comments: readonly Comment[];
  openPull?: Pull;
  /** When maintainers admitted the reporter's comments. It stands for those, which the reporter can edit or delete. */
  admissions?: readonly number[];
}

/** `FINGERPRINT.TIME`, where the time is that of the latest `/ralph` comment on the issue, in seconds. */
export function revisionOf(
  { title, body, parent, comments, openPull, admissions = [] }: TaskText,
  trust: Trust,
): string {
  const onIssue = byMaintainers(comments, trust);
  const said = [...onIssue, ...byMaintainers(openPull ? discussionOf(openPull) : [], trust)];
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
}

/**
 * Verdicts that an earlier release wrote name no revision. They hold for the current one if nothing has been edited or
 * said since the pull request was opened.
 */
export function withRevisions(notes: Note[], revision: string, since: TaskHistory, trust: Trust): Note[] {
  const said = byMaintainers([...since.comments, ...discussionOf(since.pull)], trust);
  const openedAt = Date.parse(since.pull.createdAt);
  if (said.some(({ editor }) => editor) || [...said, ...since.edits].some(({ at }) => at >= openedAt)) return notes;
  return notes.map((note) => (note.kind === "verdict" && !note.bot && !note.revision ? { ...note, revision } : note));
}

/**
 * A pull request that an earlier release opened names no basis. If the task was never edited or commented on, the
 * implementing call can only have read the current revision.
 */
export function assumedBasis(
  revision: string,
  { pull, comments, edits }: TaskHistory,
  trust: Trust,
): Basis | undefined {
  const said = byMaintainers([...comments, ...discussionOf(pull)], trust);
  return said.length + edits.length === 0 ? { revision, targets: [] } : undefined;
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
