/** Fits a description to the project's pull request template. */
import type { Description } from "../../../model/description.ts";
import { CODE_BLOCK, outsideCode } from "../../../text/code-blocks.ts";
import { asShown } from "../../shared/hidden-text.ts";

const HEADING = /^(?:#{1,6} .+|\*\*[^*]+\*\*:?)\s*$/;
const CHECKBOX = /^\s*[-*+] \[[ x]\]/i;
const ASKS_FOR_SUMMARY = /descri|summary|overview|what|changes|purpose/i;
const ASKS_FOR_KIND = /\b(?:type|kind|checklist)s?\b/i;
/** Inline code, which stays as it is, or an HTML tag for layout. */
const CODE_OR_TAG = /(`+)[^]*?\1|<\/?(?:(br)|details|summary|sub|sup)(?:[\s/][^>]*)?>/gi;

const wordsOf = (line: string): string => line.replace(CHECKBOX, "").replace(/[#*:]/g, "").trim().toLowerCase();

/** The headings and checkboxes outside code blocks, each with the index of its line. */
function formLines(text: string): { index: number; line: string }[] {
  const lines = text.replace(CODE_BLOCK, (code) => code.replace(/./g, "")).split("\n");
  return lines.flatMap((line, index) => (HEADING.test(line) || CHECKBOX.test(line) ? { index, line } : []));
}

/** Markdown without hints in comments and tags for layout, which would show as text once they are escaped. */
export const withoutMarkup = (text: string): string =>
  outsideCode(asShown(text), (prose) =>
    prose.replace(CODE_OR_TAG, (match, code, br) => (code ? match : br ? " " : "")).replace(/\n\s*\n/g, "\n\n"),
  ).trim();

function withoutLines(text: string, dropped: readonly { index: number }[]): string {
  const kept = text.split("\n").filter((_, at) => !dropped.some(({ index }) => index === at));
  return withoutMarkup(kept.join("\n"));
}

/**
 * The agent should fill in the template as its description, and sometimes does so in its report. Where it has done
 * neither, its report goes under the heading that asks for a summary. The rest of the template stays, with no box ticked.
 */
export function withTemplate(description: Description, templates: readonly string[]): Description {
  const { title, body, text } = description;
  if (text) return description;
  const forms = templates.map(withoutMarkup);
  const asked = forms.flatMap(formLines).map(({ line }) => wordsOf(line));
  const copied = formLines(body).filter(({ line }) => asked.includes(wordsOf(line)));
  // One shared heading shows nothing, since many reports and many templates have "## Summary".
  if (copied.length > 1 || copied.some(({ line }) => CHECKBOX.test(line))) {
    return { title, body: withoutLines(body, formLines(body)), text: body };
  }
  const [form] = forms;
  if (form === undefined || forms.length > 1) return { title, body, text: undefined };
  const summary = copied.length > 0 ? withoutLines(body, copied) : body;
  const heading = formLines(form).find(
    ({ line }) => HEADING.test(line) && ASKS_FOR_SUMMARY.test(line) && !ASKS_FOR_KIND.test(line),
  );
  const lines = form.split("\n").toSpliced(heading ? heading.index + 1 : 0, 0, "", summary, "");
  return { title, body: summary, text: lines.join("\n") };
}
