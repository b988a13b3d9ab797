/** Makes a change's record from a pull request's comments, reviews and threads. Strangers' words are left out. */
import type { Note } from "../../../model/task.ts";
import { readMarker } from "../../shared/markers.ts";
import type { Login, Pull, Review, Thread, Comment } from "../read/types.ts";
import { isCommand, withoutCommand } from "../trust/maintainer-comments.ts";
import { isWrittenBy, type Trust } from "../trust/maintainers.ts";

export const COPILOT: Login = "copilot-pull-request-reviewer[bot]";

// Copilot's wording is undocumented and has changed, so a review that matches none of these patterns is undecided.
const FAILED = /unable to review|(?:wasn't|was not) able to review|encountered an error/i;
const FINDINGS_IN_BODY = /previously missed|^#+ .*changes recommended/im;
const UNSURE = /^#+ .*needs a closer look/im;
const RECOMMENDS_APPROVAL = /^#+ .*approval recommended/im;
const NO_COMMENTS = /generated (?:no|0) (?:new )?comments/i;
/** From the words that count the suppressed comments to the end of their folded section, or of the review. */
const SUPPRESSED = /(?:suppressed comments|comments suppressed)[^\n(]*\([1-9]\d*\).*?(?:<\/details>|$)/is;

type DatedNote = { note: Note; at: number };

function maintainerNote({ id, by: author, body, at }: Comment, isRequest = false): DatedNote {
  const kind = isRequest || isCommand(body) ? "request" : "remark";
  return { at, note: { kind, id, author, text: withoutCommand(body).trim() } };
}

function copilotNote(review: Review, threads: Thread[], trust: Trust): Note | undefined {
  const { id, commit, state } = review;
  if (!commit) return undefined;
  const suppressed = SUPPRESSED.exec(review.body)?.[0];
  const body = review.body.replace(SUPPRESSED, "");
  const verdict = (approved: boolean, text: string): Note => ({
    kind: "verdict",
    id,
    commit,
    approved,
    text,
    bot: true,
    suppressed,
  });
  const undecided: Note = { kind: "undecided", id, commit, text: body, suppressed };
  const own = threads.filter((thread) => thread.review === id);
  const findings = own.flatMap(({ resolved, place, comments: [first] }) =>
    !resolved && first && isWrittenBy(COPILOT, first, trust) ? `${place}: ${first.body}` : [],
  );
  if (state === "DISMISSED") return undecided;
  if (FINDINGS_IN_BODY.test(body)) findings.push(body);
  if (findings.length > 0) return verdict(false, findings.join("\n\n"));
  if (own.length > 0 || FAILED.test(body) || UNSURE.test(body)) return undecided;
  // Copilot sometimes suppresses real defects. Unless it approves explicitly, Ralph's own reviewer reads those comments.
  const approves = state === "APPROVED" || RECOMMENDS_APPROVAL.test(body) || (NO_COMMENTS.test(body) && !suppressed);
  return approves ? verdict(true, "") : undecided;
}

/** Each maintainer's latest approval or request for changes. */
export function latestDecisions({ reviews }: Pull, trust: Trust): Map<Login, Review> {
  const decisive = reviews.filter(({ by, state }) => trust.isMaintainer(by) && state !== "COMMENTED");
  return new Map(decisive.map((review) => [review.by, review]));
}

function reviewNotes(pull: Pull, trust: Trust): DatedNote[] {
  const latest = latestDecisions(pull, trust);
  return pull.reviews.flatMap((review) => {
    if (isWrittenBy(COPILOT, review, trust)) {
      const note = copilotNote(review, pull.threads, trust);
      return note ? { note, at: review.at } : [];
    }
    if (!trust.accepts(review)) return [];
    const isRequest = review.state === "CHANGES_REQUESTED" && latest.get(review.by)?.state === "CHANGES_REQUESTED";
    if (review.body.trim()) return maintainerNote(review, isRequest);
    // A review without text is no request: its threads say what is wanted, and `Change.objection` holds the merge.
    return review.state === "APPROVED" ? maintainerNote({ ...review, body: "Approved." }) : [];
  });
}

/** A thread as one note. It takes the id of the latest reply from a maintainer, so a further reply is a new finding. */
function threadNote({ resolved, place, comments }: Thread, trust: Trust): DatedNote[] {
  const trusted = comments.filter((comment) => trust.accepts(comment) || isWrittenBy(COPILOT, comment, trust));
  const last = trusted.findLast(({ by }) => by !== COPILOT);
  if (!last) return [];
  const text = trusted.map(({ by, body }) => `${by === COPILOT ? "Copilot" : by}: ${withoutCommand(body)}`).join("\n");
  // A reply in a stranger's thread is a request only with `/ralph`, since the maintainer may be turning the idea down.
  const wanted = trusted[0] === comments[0] || isCommand(last.body);
  return [maintainerNote({ ...last, body: `At ${place}\n${text}` }, wanted && !resolved)];
}

/** The notes on a pull request, oldest first. `fromIssue` are maintainers' comments on its issue that count as notes. */
export function notesOn(pull: Pull, trust: Trust, fromIssue: readonly Comment[] = []): Note[] {
  const others = [
    ...fromIssue.map((comment) => maintainerNote(comment)),
    ...reviewNotes(pull, trust),
    ...pull.threads.flatMap((thread) => threadNote(thread, trust)),
  ];
  const comments: DatedNote[] = [];
  for (const comment of pull.comments) {
    const earlier = [...others.filter(({ at }) => at <= comment.at), ...comments].map(({ note }) => note);
    const note = trust.acceptsMarker(comment) ? readMarker(comment, earlier) : undefined;
    // Ralph can have posted a note twice, if the first reply was lost and the comment was very slow to show.
    if (note && earlier.some(({ id }) => id === note.id)) continue;
    if (note) comments.push({ note, at: comment.at });
    else if (trust.accepts(comment)) comments.push(maintainerNote(comment));
  }
  // Timestamps are whole seconds. Within one second, a finding is put before its answer and a new review after it.
  const answered = new Set(comments.flatMap(({ note }) => (note.kind === "response" ? note.answers : [])));
  const before = others.filter(({ note }) => answered.has(note.id));
  const after = others.filter(({ note }) => !answered.has(note.id));
  return [...before, ...comments, ...after].sort((a, b) => a.at - b.at).map(({ note }) => note);
}
