/** The labels and titles with which people commonly say that something must not be merged yet. */

const HOLD = /^(?:(?:do ?not|dont) ?merge\b.*|dnm|no ?merge|(?:on ?)?hold|wip|work in progress)$/;
/** A prefix that groups labels by their kind. After any other, as in `area/hold`, the word names a subject. */
const GROUP = /^(?:status|state|stage|flag|meta|pr|s) /;

/** The words of a label, without emoji, their `:codes:`, punctuation or letter case. */
const wordsOf = (text: string): string =>
  text
    .toLowerCase()
    .replace(/(?<!\w):[\w+-]+:(?!\w)|['’]/g, "")
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim();

const isHold = (text: string): boolean => HOLD.test(wordsOf(text).replace(GROUP, ""));

export const holdLabel = ({ labels }: { labels: readonly string[] }): string | undefined => labels.find(isHold);

/** Text that is set apart at either end of a title. */
const TAGS = [
  // [WIP] Add export, [api] (wip) Add export
  /(?<=^\W*(?:[[(][^\])]*[\])]\s*)*[[(])[^\])]*/g,
  // WIP: Add export, WIP - Add export, WIP
  /^[^:]*?(?=:|\s[-–—|]\s|$)/g,
  // Add export [do not merge]
  /(?<=\s[[(])[^\])]*(?=[\])]\W*$)/g,
  // Add export - WIP
  /(?<=\s[-–—|]\s)[^-–—|]*$/g,
];
/** An unbracketed `WIP` at either end of a title, together with the word beside it. */
const BARE = /^(?:wip|dnm) \S+|\S+ (?:wip|dnm)$/;

/**
 * Whether a title marks work in progress. Words that the `subject` uses too are not taken for a mark, so that a change
 * for an issue about "WIP limits" is not held.
 */
export function isWipTitle(title: string, subject: string): boolean {
  const tags = TAGS.flatMap((pattern) => title.match(pattern) ?? []).map(wordsOf);
  // A longer tag is a phrase, as in "Don't merge adjacent cells: fix the export".
  const isMark = (tag: string): boolean => tag === "draft" || (isHold(tag) && !/merge (?!yet$)/.test(tag));
  if (tags.some(isMark) || /^\s*🚧|\bDO NOT MERGE\b/u.test(title)) return true;
  const phrase = BARE.exec(wordsOf(title))?.[0];
  return phrase !== undefined && !wordsOf(subject).includes(phrase);
}
