import type { Box, Heading, LineRange } from "../markdown.ts";

export const TITLE_LIMIT = 200;

/** A task's place in the file. */
export interface TaskSection extends LineRange {
  /** The id that the file gives it. */
  id?: string;
  title: string;
  /** A box's first paragraph, or a heading's text. */
  text: string;
  /** Set if the task is a heading. */
  heading?: Heading;
  /** The boxes to tick. A task that is a box has only that one. */
  boxes: Box[];
  /** The headings above it, and the label of its list, outermost first. */
  above: string[];
  /** The numbered boxes that it is a part of, as `2.1` is of `2.`. */
  groups: TaskGroup[];
}

export interface TaskGroup extends LineRange {
  id: string;
  box: Box;
}
