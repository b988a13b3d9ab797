import { stripVTControlCharacters } from "node:util";
import wrapAnsi from "wrap-ansi";

/** The start of a line that its wrapped part is indented past: a time and a mark, or an indent and a rule. */
const LINE_PREFIX = /^(?:\d\d:\d\d:\d\d . | *(?:│ )?)/;
/** On a narrower terminal, lines are not wrapped, since the indent would leave too little room. */
const NARROWEST = 50;

/** On a terminal, a long line breaks between words and continues indented. Links stay whole. */
export function printLines(stream: NodeJS.WriteStream, lines: readonly string[]): void {
  const fitted =
    stream.isTTY && stream.columns >= NARROWEST ? lines.map((line) => wrapWithIndent(line, stream.columns)) : lines;
  if (fitted.length > 0) stream.write(`${fitted.join("\n")}\n`);
}

function wrapWithIndent(line: string, columns: number): string {
  const plain = stripVTControlCharacters(line);
  if (plain.length <= columns) return line;
  const lead = (LINE_PREFIX.exec(plain)?.[0] ?? "").replace(/[^│]/g, " ");
  const indent = /^ */.exec(line)?.[0] ?? "";
  return indent + wrapAnsi(line.trimStart(), columns - lead.length).replaceAll("\n", `\n${lead}`);
}
