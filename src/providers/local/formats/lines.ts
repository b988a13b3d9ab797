import { LineCounter } from "yaml";

/** Converts between offsets and lines, which count from 1. */
export class Lines {
  readonly #counter = new LineCounter();

  constructor(private readonly text: string) {
    this.#counter.addNewLine(0);
    for (const end of text.matchAll(/\r\n?|\n/g)) this.#counter.addNewLine(end.index + end[0].length);
  }

  at(offset: number): number {
    return this.#counter.linePos(offset).line;
  }

  /** The end of the text, for a line beyond it. */
  start(line: number): number {
    return this.#counter.lineStarts[line - 1] ?? this.text.length;
  }

  /** The text from the start of `line` up to the start of `end`. */
  slice(line: number, end = Infinity): string {
    return this.text.slice(this.start(line), this.start(end));
  }
}
