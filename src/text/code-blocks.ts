/** A fenced block of Markdown. One that is not closed runs to the end of the text. */
export const CODE_BLOCK = /^ {0,3}(`{3,}|~{3,})[^]*?(?:^ {0,3}\1|$(?![^]))/gm;

/** Applies `edit` to the stretches of text between code blocks. */
export function outsideCode(text: string, edit: (prose: string) => string): string {
  let [edited, next] = ["", 0];
  for (const { 0: code, index } of text.matchAll(CODE_BLOCK)) {
    edited += edit(text.slice(next, index)) + code;
    next = index + code.length;
  }
  return edited + edit(text.slice(next));
}
