/** Fits a description to the project's pull request template. */
import type { Description } from "../../../model/description.ts";
import { asShown } from "../../shared/hidden-text.ts";

const HEADING = /^(?:#{1,6} .+|\*\*[^*]+\*\*:?)\s*$/;
const CHECKBOX = /^\s*[-*+] \[[ x]\]/i;
const ASKS_FOR_SUMMARY = /descri|summary|overview|what|changes|purpose/i;
const ASKS_FOR_KIND = /\b(?:type|kind|checklist)s?\b/i;

const isForm = (line: string): boolean => HEADING.test(line) || CHECKBOX.test(line);
const wordsOf = (line: string): string => line.replace(CHECKBOX, "").replace(/[#*:]/g, "").trim().toLowerCase();

/** Markdown without hints in comments and tags for layout, which would show as text once they are escaped. */
export const withoutMarkup = (text: string): string =>
  asShown(text)
    .replace(/(`+)[^]*?\1|<\/?(?:details|summary|br|sub|sup)\b[^>]*>/gi, (match, code) => (code ? match : ""))
    .replace(/\n\s*\n/g, "\n\n")
    .trim();

/**
 * Filling in the template is the agent's job. Where it has not, its account goes under the heading that asks for one, and
 * the rest of the template stays as it is, with no box ticked.
 */
export function withTemplate(description: Description, templates: readonly string[]): Description {
  const { body, text } = description;
  if (text !== undefined) return description;
  const form = templates.flatMap((template) => withoutMarkup(template).split("\n").filter(isForm).map(wordsOf));
  const lines = body.split("\n");
  if (lines.some((line) => isForm(line) && form.includes(wordsOf(line)))) {
    return { ...description, text: body, body: withoutMarkup(lines.filter((line) => !isForm(line)).join("\n")) };
  }
  const [only] = templates;
  if (!only || templates.length > 1) return description;
  const filled = withoutMarkup(only).split("\n");
  const heading = filled.findIndex(
    (line) => HEADING.test(line) && ASKS_FOR_SUMMARY.test(line) && !ASKS_FOR_KIND.test(line),
  );
  return { ...description, text: filled.toSpliced(heading + 1, 0, "", body, "").join("\n") };
}
