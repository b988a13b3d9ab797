const REFERENCE =
  /^(?:[\s,;&+/[\]]|and\b)*((?:tasks?|stor(?:y|ies)|steps?) #?|#)?([\w.-]*\d(?:[\w.-]*\w)?)(?: ?\([^()]*\))?/i;

/**
 * The ids that a text starts with, as in `Task 2 (the schema), 3 and US-004`. `prefixed` says that a word such as
 * "task" or a `#` shows a number to be an id.
 */
export function referencesAtStart(text: string): { name: string; prefixed: boolean }[] {
  const [all, prefix, name] = REFERENCE.exec(text) ?? [];
  if (!all || !name) return [];
  const later = referencesAtStart(text.slice(all.length));
  return [{ name, prefixed: !!prefix }, ...later.map((next) => ({ ...next, prefixed: next.prefixed || !!prefix }))];
}
