import { LineCounter } from "yaml";

/** Converts between offsets and lines, which count from 1. */
export class Lines {
  readonly #counter = new LineCounter();
  readonly #length: number;

  constructor(text: string) {
    this.#length = text.length;
    this.#counter.addNewLine(0);
    for (const end of text.matchAll(/\r\n?|\n/g)) this.#counter.addNewLine(end.index + end[0].length);
  }

  at(offset: number): number {
    return this.#counter.linePos(offset).line;
  }

  /** The end of the text, for a line beyond it. */
  start(line: number): number {
    return this.#counter.lineStarts[line - 1] ?? this.#length;
  }
}
