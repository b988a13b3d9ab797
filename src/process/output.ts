/** Collects a process's output of any size, in bounded memory. */

export const TAIL_LIMIT = 1_000_000;
export const LINE_LIMIT = 16_000_000;

/** The end of a text that arrives in pieces. */
export class OutputTail {
  #text = "";

  add(piece: string): void {
    this.#text += piece;
    // Cutting copies the whole text, so it waits until the text is twice the limit.
    if (this.#text.length > 2 * TAIL_LIMIT) this.#text = this.text;
  }

  get text(): string {
    return this.#text.slice(-TAIL_LIMIT).replace(/^\p{Surrogate}/u, "");
  }
}

/** Splits pieces into lines. Unlike `readline`, it drops what a line holds past the limit. */
export class LineSplitter {
  #line = "";

  constructor(private readonly onLine: (line: string) => void) {}

  add(piece: string): void {
    for (const [index, part] of piece.split("\n").entries()) {
      if (index > 0) this.#emit();
      this.#line += part.slice(0, LINE_LIMIT - this.#line.length);
    }
  }

  end(): void {
    if (this.#line) this.#emit();
  }

  #emit(): void {
    const line = this.#line;
    this.#line = "";
    this.onLine(line.endsWith("\r") ? line.slice(0, -1) : line);
  }
}
