/** The titles and comments that Ralph writes. Others' text in them is redacted, escaped and bounded. */
import { describeCaveat, isNoticed } from "../../model/evidence.ts";
import type { Attempt, Escalation, OwnNote } from "../../model/progress.ts";
import type { Task } from "../../model/task.ts";
import { bound, oneLine } from "../../text/bound.ts";
import { fenced, inertMarkdown, inertText } from "../../text/inert.ts";
import type { Secrets } from "../../text/secrets.ts";
import { shortCommit } from "../../text/units.ts";
import { BLOCKED } from "./labels.ts";
import { escalationMarker, EVIDENCE, FOOTER, headline, noteMarker } from "./markers.ts";

/** GitHub takes 65,536 characters in a body, and 256 in a title. */
export const BODY_LIMIT = 60_000;
const TITLE_LIMIT = 240;

/** Closes a code block that the text leaves open, which would swallow a `Closes #1` that follows. */
function closeCodeBlock(text: string): string {
  let open: string | undefined;
  for (const [, fence = "", rest = ""] of text.matchAll(/^ {0,3}(`{3,}|~{3,})(.*)$/gm)) {
    if (open === undefined) open = fence.startsWith("`") && rest.includes("`") ? undefined : fence;
    else if (fence.startsWith(open) && !rest.trim()) open = undefined;
  }
  return open ? `${text}\n${open}` : text;
}

export const paragraphs = (...parts: string[]): string => parts.filter(Boolean).join("\n\n");

export class Wording {
  constructor(private readonly secrets: Secrets) {}

  title(text: string): string {
    return oneLine(inertText(this.secrets.redact(text)), TITLE_LIMIT);
  }

  markdown(text: string, limit: number): string {
    return closeCodeBlock(bound(inertMarkdown(this.secrets.redact(text)), limit).trim());
  }

  /** The evidence is collapsed, since anything in it that needs attention is also listed as a caveat. */
  evidence(text: string | undefined): string {
    return text ? paragraphs("<details><summary>Evidence</summary>", this.markdown(text, 6000), "</details>") : "";
  }

  note(note: OwnNote): string {
    const caveats = note.caveats?.map(({ kind, text }) => ({ kind, text: this.secrets.redact(text) })) ?? [];
    const marker = noteMarker({ ...note, caveats });
    const list = (heading: string, items: string[]): string =>
      items.length > 0 ? paragraphs(heading, items.map((item) => `- ${this.markdown(item, 1000)}`).join("\n")) : "";
    const found = paragraphs(
      list("**Caveats**", caveats.filter((caveat) => !isNoticed(caveat)).map(describeCaveat)),
      list(
        "**Noticed and left alone**",
        caveats.filter(isNoticed).map(({ text }) => text),
      ),
      this.evidence(note.evidence),
    );
    const ending = found && paragraphs(EVIDENCE, found);
    if (note.kind === "notice")
      return paragraphs(marker, headline("please note."), this.markdown(note.text, 4000), ending);
    const commit = shortCommit(note.commit);
    const verdict = note.kind === "verdict" && (note.approved ? `approved ${commit}.` : `${commit} needs changes.`);
    const changed =
      note.kind === "response" && note.onlyText ? "changed the title or description." : `answered in ${commit}.`;
    const response = note.kind === "response" && note.changed ? changed : "answered with no change.";
    const text = this.markdown(note.text, BODY_LIMIT - marker.length - ending.length);
    return paragraphs(marker, headline(verdict || response), text, ending);
  }

  /** `author` wrote the issue, and is mentioned where there is a question. */
  escalation(
    task: Task,
    escalation: Escalation,
    history: readonly Attempt[],
    author?: { login: string; isMaintainer: boolean },
  ): string {
    const { why, details, purpose } = escalation;
    const tried = (purpose ? [] : history).map(({ mode, summary, failure }, index) => {
      const outcome = failure ? `failed (${failure.cause}): ${failure.text}` : summary;
      return `${index + 1}. ${mode}: ${oneLine(this.secrets.redact(outcome), 600)}`;
    });
    const isCommandOutput = history.at(-1)?.failure?.text === details && details.includes("\n");
    const unlabel = `the label \`${BLOCKED}\` from ${task.name}`;
    const resume = `To resume, a maintainer comments \`/ralph\` with any advice, or removes ${unlabel}.`;
    const { heading, footer } = {
      question: {
        heading: author ? `@${author.login}, can you answer this?` : "can a maintainer answer this?",
        footer:
          author?.isMaintainer === false
            ? "Please answer in a comment. A maintainer then comments `/ralph` to pass it on, or `/ralph` followed by an answer of their own."
            : "To answer and resume, comment `/ralph` followed by the answer.",
      },
      hold: { heading: "this is on hold.", footer: resume },
      failure: { heading: "this needs a person.", footer: resume },
    }[purpose ?? "failure"];
    return paragraphs(
      escalationMarker(escalation, task.change?.head),
      headline(heading),
      purpose === "question" ? "" : this.markdown(why, 4000),
      this.markdown(isCommandOutput ? fenced(details) : details, 30_000),
      tried.length > 0 ? `What was tried:\n\n${this.markdown(tried.join("\n"), 12_000)}` : "",
      FOOTER,
      footer,
    );
  }
}
