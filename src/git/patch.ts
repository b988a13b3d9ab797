const CUT = "\n[… the rest of this file's patch is left out …]\n";
const LEFT_OUT = "\n[… the rest is left out …]";
/** A smaller piece of a file's patch says nothing that the list of files does not. */
const SMALLEST_SHARE = 400;

/**
 * Collects a patch of at most `limit` characters, in bounded memory. The largest files are cut first, so that one large
 * file cannot crowd out the others.
 */
export class BoundedPatch {
  #current = { text: "", cut: false };
  readonly #files = [this.#current];
  #share: number;
  #size = 0;

  constructor(private readonly limit: number) {
    this.#share = limit;
  }

  add(line: string): void {
    if (this.#size > this.limit) return;
    if (line.startsWith("diff --git ")) this.#files.push((this.#current = { text: "", cut: false }));
    if (this.#current.cut) return;
    this.#current.text += line;
    this.#size += line.length;
    this.#trim(this.#current);
    while (this.#size > this.limit && this.#share > SMALLEST_SHARE) {
      this.#share = Math.floor(this.#share * 0.9);
      for (const file of this.#files) this.#trim(file);
    }
  }

  get text(): string {
    const { limit } = this;
    const patch = this.#files.map(({ text }) => text).join("");
    const fitted =
      this.#size > limit ? (patch.slice(0, Math.max(0, limit - LEFT_OUT.length)) + LEFT_OUT).slice(0, limit) : patch;
    return fitted.replace(/\p{Surrogate}/gu, "");
  }

  #trim(file: { text: string; cut: boolean }): void {
    if (file.text.length <= this.#share) return;
    const text = file.text.slice(0, Math.max(0, this.#share - CUT.length)) + CUT;
    this.#size += text.length - file.text.length;
    Object.assign(file, { text, cut: true });
  }
}
