import { stripVTControlCharacters } from "node:util";
import wrapAnsi from "wrap-ansi";

/** What a line hangs from: the time and mark of a piece of news, or an indent with its rule. */
const LINE_PREFIX = /^(?:\d\d:\d\d:\d\d . | *(?:│ )?)/;
/** In less room than this, an indent costs more than it helps. */
const NARROWEST = 50;

/** On a terminal, a long line breaks between words and goes on under its own start. Links stay whole. */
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
