/** Characters that an editor does not show, and that come along when text is copied from a web page or a chat. */
import { Lines } from "./lines.ts";
import { MalformedFile } from "./plan.ts";

const INVISIBLE = String.raw`[\p{Cf}\u00a0\u2000-\u200a\u202f\u205f\u3000]`;
export const EVERY_INVISIBLE = new RegExp(INVISIBLE, "gu");
/** In the indentation, in a field's name or right after its colon. Within a value they do no harm. */
const IN_STRUCTURE = new RegExp(String.raw`(?<=^[ \t"'\w-]{0,80}:?)${INVISIBLE}`, "mu");
/** Before a box or a heading. An escape character starts a terminal's colour code. */
const IN_MARKUP = new RegExp(String.raw`(?<=^[ \t]{0,40}(?:[-*+] )?)[\p{Cf}\x1b](?=.{0,20}?(\[[ xX]\]|# ))`, "mu");

/** Text that is copied from a web page has no-break spaces where its writer sees plain ones. Offsets stay the same. */
export const withPlainSpaces = (text: string): string => text.replaceAll("\u00a0", " ");

export function invisibleCharacter(character: string, line: number): MalformedFile {
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  const kind = /\p{Zs}/u.test(character) ? "a special space" : "a zero-width or control character";
  return new MalformedFile(
    line,
    `This line has an invisible character, U+${code} (${kind}).`,
    "Delete it, or type the line again.",
  );
}

function refuse(pattern: RegExp, text: string): void {
  const match = pattern.exec(text);
  if (match) throw invisibleCharacter(match[0], new Lines(text).at(match.index));
}

/** These two throw if an invisible character stands where it changes how the text is read. */
export const refuseInvisibleInYaml = (yaml: string): void => refuse(IN_STRUCTURE, yaml);
export const refuseInvisibleInMarkdown = (markdown: string): void => refuse(IN_MARKUP, markdown);

/** Throws if a field's name has an invisible character, with which it would be taken for some other field. */
export function visibleName(name: string, line: number): string {
  const [character] = /^[\w-]*$/.test(name.replace(EVERY_INVISIBLE, "").replace(/^[ -]+/, ""))
    ? (name.match(EVERY_INVISIBLE) ?? [])
    : [];
  if (character) throw invisibleCharacter(character, line);
  return name;
}
