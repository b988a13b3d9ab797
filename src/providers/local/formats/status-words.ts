/** The words with which people give a task's status, in a field, a heading or a remark. */
import { type HoldStatus, isHold, type ItemStatus } from "./plan.ts";

const WORDS: Record<ItemStatus, string> = {
  todo: `todo, open, pending, ready, new, planned, backlog, queued, not started, not done, incomplete, unfinished,
    in progress, partial, partially done, partially complete, started, doing, active, wip, failed, failing`,
  done: "done, complete, completed, finished, passed, passing, closed, resolved, implemented, verified, merged, shipped",
  blocked: "blocked, on hold, hold, paused, waiting, stuck, review, in review, needs review, needs human, hitl, manual",
  parked: `parked, deferred, postponed, skip, skipped, cancelled, canceled, dropped, rejected, abandoned, obsolete,
    superseded, archived, wontfix, won't, won't do, won't have, out of scope, optional, future, later, icebox, draft,
    inactive, disabled`,
};

const lettersOf = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\d]/gu, "");

const STATUSES = new Map(
  Object.entries(WORDS).flatMap(([status, words]) =>
    words.split(",").map((word) => [lettersOf(word), status as ItemStatus] as const),
  ),
);

/** Case, spacing and decoration do not matter: `To Do`, `IN_PROGRESS` and `✅ Done` are all known. */
export const statusOfWord = (word: string): ItemStatus | undefined => STATUSES.get(lettersOf(word));

export const isHoldWord = (word: string): boolean => isHold(statusOfWord(word));

/** Whether a value such as `None`, `n/a` or `-` says that there is nothing. */
export const meansNothing = (text: string): boolean =>
  /^[^\p{L}\d]*($|(none|nothing|n\/a|no\W*$|no (depend|block)\w*|false|null|nil)(?!\w)|无|無|なし|없음)/iu.test(text);

/** The words that hold a task when a note on it opens with them, after any bullet, emoji or "Note:". */
const HOLD_NOTE = new RegExp(
  String.raw`^[^\p{L}\d[~#]*(?:(?:note|status|update):[^\p{L}\d]*)?` +
    String.raw`(?:(blocked|blockers?(?=:)|on hold|waiting(?= (?:on|for) )|needs (?:a )?(?:human|decision))|deferred|postponed|parked|shelved|(?:do not|don['’]t) start(?: this)?(?: yet| now)?)` +
    String.raw`(?:[.!]?$|(?::| [-–—(]| (?:by|on|for|to|until|pending|because) )(.*))`,
  "iu",
);

/**
 * The hold in a note such as `Blocked: no permit` or `Deferred to v2`. Fewer words count here than in a heading, because
 * a note such as `Optional: a tooltip` or `Cancelled: grey` describes a part of the work.
 */
export function holdInNote(note: string): HoldStatus | undefined {
  const [matched, blocking, reason] = HOLD_NOTE.exec(note.replace(/\*|\b_|_\b/g, "").trim()) ?? [];
  if (!matched || (reason !== undefined && meansNothing(reason))) return undefined;
  return blocking ? "blocked" : "parked";
}
