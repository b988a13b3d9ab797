/** The lines that Ralph puts above the text of an issue that it files. Up there, no open code block can swallow them. */
import { inertMarkdown } from "../../../text/inert.ts";
import { UNLINKED } from "../../shared/markers.ts";
import { withLineFeeds } from "../../../text/parse.ts";

interface Header {
  /** Tells an issue that is filed already from one that is yet to be. */
  mark: string;
  /** No run may take it yet. */
  held?: boolean;
  parent?: number;
  /** As `#12`. Unlike GitHub's own links, these are there from the issue's first moment, and on every server. */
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

/** A line that the issue has already is its author's, with its mentions and images. Any other stays text. */
export function escapeNewLines(body: string, text: string): string {
  const own = new Set(withLineFeeds(body).split("\n"));
  return text.replace(/^.+$/gm, (line) => (own.has(line) ? line : inertMarkdown(line)));
}
