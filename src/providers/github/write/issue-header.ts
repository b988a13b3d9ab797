/** The header of an issue that planning files. It comes first so that an unclosed code block cannot hide it. */
import { inertMarkdown } from "../../../text/inert.ts";
import { UNLINKED } from "../../shared/markers.ts";
import { withLineFeeds } from "../../../text/parse.ts";

interface Header {
  /** Identifies the draft that the issue was filed from, so that a repeated command does not file it twice. */
  mark: string;
  /** Keeps runs away from the issue until the rest of its feature is filed. */
  held?: boolean;
  parent?: number;
  /** Names such as `#12`. Unlike GitHub's own links, they exist as soon as the issue does, and on every server. */
  blockers?: readonly string[];
}

const HEADER = new RegExp(
  String.raw`^<!-- RALPH-PLAN: (\w+) -->\n(?:${UNLINKED}\n)?\n*(?:Part of #\d+\.(?:\n+|$))?(?:Blocked by (?:[\w./-]*#\d+(?:, )?)+\.(?:\n+|$))?`,
);

/** GitHub's editor saves line ends as CRLF. */
export const markOf = (body: string): string | undefined => HEADER.exec(`${withLineFeeds(body)}\n`)?.[1];
export const textOf = (body: string): string => `${withLineFeeds(body)}\n`.replace(HEADER, "").trim();
export const withoutHold = (body: string): string => withLineFeeds(body).replace(`\n${UNLINKED}`, "");

export function withHeader({ mark, held, parent, blockers = [] }: Header, text: string): string {
  const hidden = `<!-- RALPH-PLAN: ${mark} -->${held ? `\n${UNLINKED}` : ""}`;
  const parts = [hidden, parent && `Part of #${parent}.`, blockers.length > 0 && `Blocked by ${blockers.join(", ")}.`];
  return [...parts, text].filter(Boolean).join("\n\n");
}

/** Escapes the lines of `text` that are not in `body` already. Existing lines keep their mentions and images. */
export function escapeAddedLines(body: string, text: string): string {
  const own = new Set(withLineFeeds(body).split("\n"));
  return text.replace(/^.+$/gm, (line) => (own.has(line) ? line : inertMarkdown(line)));
}
