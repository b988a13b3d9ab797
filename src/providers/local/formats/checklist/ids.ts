/** The ids that a checklist gives its own tasks: `3.`, `2.1`, `#7`, `T001`, `Task 6:`, `US-002`. */

const NUMBER = String.raw`\d+(?:\.\d+)*[a-z]?`;
const FORMS = [
  String.raw`(?:Task|TASK|Step|Story) #?(${NUMBER})`,
  String.raw`#(\d+)`,
  String.raw`(\d+(?:\.\d+)+[a-z]?|\d+[a-z]?(?=[.):]))`,
  // `P1` alone is a priority.
  String.raw`((?!P\d\b(?![.-]\d))[A-Z]{1,10}(?:-[A-Z]{1,10})?-?\d+(?:[.-]\d+)*[a-z]?)`,
];
const LEADING_ID = new RegExp(String.raw`^[*_\x60[]*(?:${FORMS.join("|")})[*_\x60\].):]*\s+(?:[–—-]\s+)?(\S[^]*)`);

/** These forms are ids even where no other task has one. */
const SURE_ID = /^[*_`[]*(T\d{3}|Task #?\d|\d{1,3}[.)][*_]*\s)/;

export interface LeadingId {
  id: string;
  /** The words after the id. */
  title: string;
}

export function leadingId(text: string): LeadingId | undefined {
  const [, task, hash, number, code, rest] = LEADING_ID.exec(text) ?? [];
  const id = task ?? hash ?? number ?? code;
  return id && rest ? { id, title: rest.replaceAll("**", "") } : undefined;
}

/** What ids of one series have in common: `T` for `T001`, and nothing for `2.1`. */
export const seriesOf = (id: string): string => id.replace(/\d.*/, "").toLowerCase();

/** The id of each text that has one. Only a series counts, since a lone `S3` or `2.0` is just the title's first word. */
export function idsOf<Owner extends { text: string }>(owners: readonly Owner[]): Map<Owner, LeadingId> {
  const series = new Map<string, Map<Owner, LeadingId>>();
  for (const owner of owners) {
    const found = leadingId(owner.text);
    if (found) series.set(seriesOf(found.id), (series.get(seriesOf(found.id)) ?? new Map()).set(owner, found));
  }
  const isSeries = (members: Map<Owner, LeadingId>): boolean =>
    members.size > 1 || owners.length === 1 || [...members.keys()].every(({ text }) => SURE_ID.test(text));
  const ids = new Map([...series.values()].filter(isSeries).flatMap((members) => [...members]));
  return ids.size > 0 ? ids : risingNumbers(owners);
}

/** However they are written, as in `(3)`, `3 -` or `task 3`, numbers that start most texts and keep rising are ids. */
function risingNumbers<Owner extends { text: string }>(owners: readonly Owner[]): Map<Owner, LeadingId> {
  const numbered = owners.flatMap((owner): [Owner, LeadingId][] => {
    const id = /^\W*(?:(?:task|step|item) #?)?(\d+)[^\w\s]*\s/i.exec(owner.text)?.[1];
    return id ? [[owner, { id, title: owner.text }]] : [];
  });
  const numbers = numbered.map(([, { id }]) => Number(id));
  const rise = numbers.every((number, at) => number > (numbers[at - 1] ?? -1));
  return new Map(rise && numbers.length > Math.max(1, owners.length / 2) ? numbered : []);
}
