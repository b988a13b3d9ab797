/** The hidden lines in Ralph's comments and pull requests, which are its record of a change. */
import * as z from "zod";
import { Caveat } from "../../model/evidence.ts";
import { type Escalation, type OwnNote, Purpose, StoredBasis } from "../../model/progress.ts";
import type { Note } from "../../model/task.ts";
import { fromInertMarkdown } from "../../text/inert.ts";
import { parseJson } from "../../text/parse.ts";

/** Holds an issue until planning has linked its dependencies. Unlike a label, it exists as soon as the issue does. */
export const UNLINKED = "<!-- RALPH-UNLINKED -->";

/** What follows this line in a comment is Ralph's evidence and caveats, for people. It is no part of the note's text. */
export const EVIDENCE = "<!-- RALPH-EVIDENCE -->";

const FIRST_LINE =
  /^\s*<!-- RALPH-(REVIEW: (?:APPROVED|REQUEST_CHANGES)|FIX(?:-BOT)?: RESPONSE|ESCALATE|NOTICE) -->[ \t\r]*\n?/;
// JSON may hold the line separator U+2028, which `.` would not match.
const SECOND_LINE = /^<!-- ralph (\{[^\n]*\}) -->[ \t\r]*\n?/;

const NoteRecord = z.object({
  version: z.literal(1),
  id: z.string(),
  commit: z.string().optional(),
  revision: z.string().optional(),
  answers: z.array(z.string()).optional(),
  changed: z.boolean().optional(),
  sawEvidence: z.boolean().optional(),
  // A later Ralph may know more kinds, which must not cost the verdict.
  caveats: z.array(Caveat).optional().catch(undefined),
  purpose: Purpose.optional(),
  /** The reason for a question. The comment leaves it out, since its reader needs only the question. */
  why: z.string().optional(),
});
type NoteRecord = z.infer<typeof NoteRecord>;

/** JSON in which no text can end the HTML comment around it. */
const hiddenJson = (record: object): string =>
  JSON.stringify({ version: 1, ...record })
    .replaceAll("<", "\\u003c")
    .replaceAll(">", "\\u003e");

const markerLines = (marker: string, details: Omit<NoteRecord, "version">): string =>
  `<!-- RALPH-${marker} -->\n<!-- ralph ${hiddenJson(details)} -->`;

export function noteMarker(note: OwnNote): string {
  const caveats = note.caveats?.length ? note.caveats : undefined;
  if (note.kind === "notice") return markerLines("NOTICE", { id: note.id, caveats });
  const { id, commit } = note;
  if (note.kind === "verdict")
    return markerLines(`REVIEW: ${note.approved ? "APPROVED" : "REQUEST_CHANGES"}`, {
      id,
      commit,
      revision: note.revision,
      sawEvidence: note.sawEvidence,
      caveats,
    });
  return markerLines(`${note.bot ? "FIX-BOT" : "FIX"}: RESPONSE`, {
    id,
    commit,
    answers: note.answers,
    changed: note.changed,
  });
}

export const escalationMarker = ({ id, purpose, why }: Escalation, commit?: string): string =>
  markerLines("ESCALATE", { id, commit, purpose, why: purpose === "question" ? why : undefined });

/** Stands above the instructions that end a comment. They are for people, and no part of the note's text. */
export const FOOTER = "<!-- RALPH-FOOTER -->";

export const PULL_MARKER = /<!-- RALPH-BASIS (\{[^\n]*?\}) -->/;
const PullRecord = z.object({
  version: z.literal(1),
  /** The commit that the pull request was opened with. */
  head: z.string().optional(),
  basis: StoredBasis.optional(),
  /** Fingerprints of the title and description that Ralph wrote, and the commit's body where that is another text. */
  written: z.object({ title: z.string(), text: z.string(), message: z.string().optional() }).optional(),
});
type PullRecord = Omit<z.infer<typeof PullRecord>, "version">;

/** The hidden line in a pull request's description. */
export const pullMarker = (record: PullRecord): string => `<!-- RALPH-BASIS ${hiddenJson(record)} -->`;

export const readPullMarker = (body: string): PullRecord | undefined =>
  PullRecord.safeParse(parseJson(PULL_MARKER.exec(body)?.[1] ?? "")).data;

/** A line for people, which is no part of the note's text. */
export const headline = (text: string): string => `**Ralph:** ${text}`;
const HEADLINE = /^\*\*Ralph:\*\* .*/;

/**
 * The note in a comment that opens with a marker. The shell-script Ralph wrote no second line: its verdicts hold for no
 * commit, and its responses answer the `earlier` verdicts.
 */
export function readMarker(comment: { id: string; body: string }, earlier: readonly Note[] = []): Note | undefined {
  const [first, marker] = FIRST_LINE.exec(comment.body) ?? [];
  if (!first || !marker) return undefined;
  const [rest = ""] = comment.body.slice(first.length).split(FOOTER);
  const [second = "", json = ""] = SECOND_LINE.exec(rest) ?? [];
  const details = NoteRecord.safeParse(parseJson(json)).data;
  const { id = comment.id, commit, revision, sawEvidence, caveats } = details ?? {};
  const [said = ""] = rest.slice(second.length).split(EVIDENCE);
  const text = fromInertMarkdown(said.trim().replace(HEADLINE, "")).trim();

  if (marker === "ESCALATE") {
    return { kind: "escalation", id, text: `${details?.why ?? ""}\n\n${text}`.trim(), purpose: details?.purpose };
  }
  if (marker === "NOTICE") return { kind: "notice", id, text, caveats };
  if (marker.startsWith("REVIEW")) {
    return {
      kind: "verdict",
      id,
      text,
      commit,
      revision,
      sawEvidence,
      caveats,
      approved: marker.endsWith("APPROVED"),
      bot: false,
    };
  }
  const bot = marker.startsWith("FIX-BOT");
  const answers =
    details?.answers ?? earlier.flatMap((note) => (note.kind === "verdict" && note.bot === bot ? note.id : []));
  return { kind: "response", id, text, commit, answers, changed: details?.changed ?? true, bot };
}
