import { distance } from "fastest-levenshtein";

/** The known name that a mistyped one most likely meant. If one contains the other, they count as close. */
export function nearest(typed: string, known: readonly string[]): string | undefined {
  const word = typed.toLowerCase().slice(0, 100);
  const cost = (candidate: string): number => {
    const name = candidate.toLowerCase();
    const edits = distance(word, name);
    return name.includes(word) || word.includes(name) ? Math.min(edits, 1 + edits / 100) : edits;
  };
  return known.toSorted((a, b) => cost(a) - cost(b))[0];
}
