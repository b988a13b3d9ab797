/** Remembers the latest answers to questions whose answers never change. A failure is not remembered. */
export class Memo<T> {
  readonly #answers = new Map<string, Promise<T>>();
  readonly #size: number;

  constructor(size = 1000) {
    this.#size = size;
  }

  get(key: string, compute: () => Promise<T>): Promise<T> {
    const known = this.#answers.get(key);
    if (known) return known;
    const answer = compute();
    this.#answers.set(key, answer);
    answer.catch(() => this.#answers.delete(key));
    const [oldest = key] = this.#answers.keys();
    if (this.#answers.size > this.#size) this.#answers.delete(oldest);
    return answer;
  }

  /** The answer if it has been asked for, at no cost. */
  peek(key: string): Promise<T> | undefined {
    return this.#answers.get(key);
  }

  set(key: string, answer: T): void {
    void this.get(key, () => Promise.resolve(answer));
  }
}

/** Computes a value when it is first needed, and again only after a failure. */
export function lazy<T>(compute: () => Promise<T>): () => Promise<T> {
  const memo = new Memo<T>(1);
  return () => memo.get("", compute);
}
