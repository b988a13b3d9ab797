/** Fits a conversation into a prompt, and says what that cuts. */
import { bound, equalShare } from "../text/bound.ts";
import { count } from "../text/units.ts";

/** In characters. It leaves an agent's longest question whole beside its answer. */
const COMMENTS_LIMIT = 40_000;
/** In characters. Sooner than cut every comment shorter than this, the oldest are left out. */
const SHORTEST_CUT = 500;
/** In characters: roughly what the heading and the fence around a comment take. */
const FRAME = 40;

export interface FittedComments<Comment> {
  kept: Comment[];
  dropped: number;
  shortened: number;
}

/** `comments` are oldest first. Short ones stay whole, and long ones share the rest of the room equally. */
export function fitComments<Comment extends { text: string }>(
  comments: readonly Comment[],
  limit = COMMENTS_LIMIT,
): FittedComments<Comment> {
  let room = limit;
  const dropped = comments.findLastIndex(({ text }) => (room -= FRAME + Math.min(text.length, SHORTEST_CUT)) < 0) + 1;
  const newest = comments.slice(dropped);
  const share = equalShare(
    newest.map(({ text }) => text),
    limit - FRAME * newest.length,
  );
  return {
    kept: newest.map((comment) => ({ ...comment, text: bound(comment.text, share) })),
    dropped,
    shortened: newest.filter(({ text }) => text.length > share).length,
  };
}

export const describeCuts = ({ dropped, shortened }: FittedComments<unknown>): string[] => [
  ...(dropped > 0 ? [`Left out for lack of room: the oldest ${count(dropped, "comment")}.`] : []),
  ...(shortened > 0 ? [`Shortened for lack of room: ${count(shortened, "comment")}.`] : []),
];
