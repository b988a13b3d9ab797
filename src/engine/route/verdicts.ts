/** What a change's notes say: which findings are open, and which approval stands. */
import { MAX_BOT_REVIEWS } from "../../model/policy.ts";
import type { Change, Note, Response, Verdict } from "../../model/task.ts";

export const isResponse = (note: Note): note is Response => note.kind === "response";
const isFinding = (note: Note): boolean => note.kind === "request" || (note.kind === "verdict" && !note.approved);

/** The reviews that the bot has delivered, whoever asked for them. */
export const botReviews = (notes: readonly Note[]): Note[] =>
  notes.filter((note) => note.kind === "undecided" || (note.kind === "verdict" && note.bot));

/** The bot's reviews after its last round. The forge can start these by itself. Ralph's own reviewer weighs them. */
const lateBotReviews = (notes: readonly Note[]): Note[] => botReviews(notes).slice(MAX_BOT_REVIEWS);

/** Matched by id and not by order, so that a comment made during a fix is not taken for answered. */
export function openFindings({ notes }: Change): Note[] {
  const answered = new Set(notes.filter(isResponse).flatMap(({ answers }) => answers));
  const late = lateBotReviews(notes);
  return notes.filter((note) => isFinding(note) && !answered.has(note.id) && !late.includes(note));
}

/** The approval of the head commit, unless a dispute or another verdict has come after it. */
export function standingApproval({ notes, head }: Change, { trustBot }: { trustBot: boolean }): Verdict | undefined {
  const late = lateBotReviews(notes);
  // A late review cannot approve, but its findings call for a fresh verdict.
  const counts = (verdict: Verdict): boolean => (late.includes(verdict) ? !verdict.approved : trustBot || !verdict.bot);
  const last = notes.findLast(
    (note) => (note.kind === "response" || (note.kind === "verdict" && counts(note))) && note.commit === head,
  );
  return last?.kind === "verdict" && last.approved ? last : undefined;
}

/** Whether the implementing call, or Ralph's own reviewer, has read this revision of the task. */
export const wasReadByAgent = ({ basis, notes }: Change, revision: string): boolean =>
  basis?.revision === revision || notes.some((note) => note.kind === "verdict" && note.revision === revision);

export function approvalsSinceEscalation({ notes, head }: Change): number {
  const recent = notes.slice(notes.findLastIndex(({ kind }) => kind === "escalation") + 1);
  return recent.filter((note) => note.kind === "verdict" && note.approved && note.commit === head).length;
}

/** Whether any review of the head commit has ended. */
export const wasReviewed = ({ notes, head }: Change): boolean =>
  notes.some((note) => (note.kind === "verdict" || note.kind === "undecided") && note.commit === head);

/** The fix rounds that count against the budget: an escalation starts it afresh. */
export function fixRounds({ notes }: Change, forgiven: string | undefined): Response[] {
  const start = notes.findLastIndex((note) => note.kind === "escalation" || note.id === forgiven);
  return notes.slice(start + 1).filter(isResponse);
}

/** A maintainer whose request the agent only disputed, and who has not spoken since. No review overrules them. */
export function disputedMaintainer({ notes }: Change): string | undefined {
  const spoke = notes.findLastIndex((note) => note.kind === "request" || note.kind === "remark");
  const since = notes.slice(spoke + 1).filter(isResponse);
  const disputed = new Set(since.some(({ changed }) => changed) ? [] : since.flatMap(({ answers }) => answers));
  return notes.filter((note) => note.kind === "request").find(({ id }) => disputed.has(id))?.author;
}
