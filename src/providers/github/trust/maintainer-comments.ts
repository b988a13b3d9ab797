/** What maintainers have said in comments, and whether they have answered Ralph's latest escalation. */
import type { Note } from "../../../model/task.ts";
import { outsideCode } from "../../../text/code-blocks.ts";
import { sameName } from "../../shared/labels.ts";
import { readMarker } from "../../shared/markers.ts";
import type { Comment, Login, Pull } from "../read/types.ts";
import type { Trust } from "./maintainers.ts";

/** `/ralph` may start any line, since people quote a question above their answer. `/ralph/prds` is only a path. */
const COMMAND = /^ {0,3}\/ralph(?![\w/-]|\.\w)[:,]?\s*/im;

export const withoutCommand = (body: string): string => outsideCode(body, (prose) => prose.replace(COMMAND, ""));
export const isCommand = (body: string): boolean => withoutCommand(body) !== body;

/** Maintainers' own words. Ralph may write under a maintainer's account, so its comments are told by their markers. */
export const byMaintainers = (comments: readonly Comment[], trust: Trust): Comment[] =>
  comments.filter((comment) => trust.accepts(comment) && !readMarker(comment));

export const commandsIn = (comments: readonly Comment[], trust: Trust): Comment[] =>
  byMaintainers(comments, trust).filter(({ body }) => isCommand(body));

export interface ActiveEscalation {
  note: Extract<Note, { kind: "escalation" }>;
  /** The maintainer who has commented `/ralph` since. */
  answeredBy?: Login;
}

/** Ralph's latest escalation in these threads, as of `time`, unless `label` has been removed since. */
export function activeEscalation(
  { threads, unlabelled }: { threads: Comment[][]; unlabelled: Pull["unlabelled"] },
  label: string,
  trust: Trust,
  time = Infinity,
): ActiveEscalation | undefined {
  const removedAt = unlabelled.findLast((event) => sameName(event.label, label) && event.at < time)?.at ?? 0;
  const recent = threads.map((thread) => thread.filter(({ at }) => at >= removedAt && at <= time));
  const marked = recent.flat().filter((comment) => trust.acceptsMarker(comment));
  for (const comment of marked.sort((a, b) => a.at - b.at).reverse()) {
    const note = readMarker(comment);
    if (note?.kind !== "escalation") continue;
    // Timestamps are whole seconds, so within the escalation's own thread the order decides.
    const later = recent.flatMap((thread) => thread.slice(thread.indexOf(comment) + 1));
    return { note, answeredBy: commandsIn(later, trust).find(({ at }) => at >= comment.at)?.by };
  }
  return undefined;
}
