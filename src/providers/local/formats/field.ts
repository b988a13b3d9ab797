/** YAML and JSON as one tree that knows where each value is written, so that one value can be read or replaced. */
import type { Edit } from "jsonc-parser";
import { addTo } from "./lists.ts";
import { MalformedFile } from "./plan.ts";

/** Real files nest a few levels deep. Far deeper ones would overflow the stack. */
export const DEPTH_LIMIT = 100;

export type Field = { line: number } & (
  | { kind: "scalar"; text: string }
  | { kind: "list"; items: Field[] }
  | { kind: "map"; entries: [name: string, value: Field][]; set: Setter }
  /** A YAML alias. Its value is written elsewhere, where a change would reach more than one task. */
  | { kind: "alias" }
);

/** Replaces the value of the entry with exactly this name, or adds the entry. */
type Setter = (name: string, value: unknown) => Edit;

/** `dependsOn`, `depends_on` and `Depends-On` are one name. */
export const normalKey = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

/** Reads a map. Where a method takes several names, they are spellings of one field, and the first that is there counts. */
export class Fields {
  readonly #map: Field & { kind: "map" };
  readonly #byName = new Map<string, [string, Field][]>();

  constructor(field: Field, what = "This entry") {
    if (field.kind !== "map") {
      throw new MalformedFile(field.line, `${what} has no fields.`, "Write it with fields such as id and title.");
    }
    this.#map = field;
    for (const entry of field.entries) addTo(this.#byName, normalKey(entry[0]), entry);
  }

  get line(): number {
    return this.#map.line;
  }

  get entries(): readonly [name: string, value: Field][] {
    return this.#map.entries;
  }

  lineOf(name: string): number {
    return this.get(name)?.line ?? this.line;
  }

  get(...names: string[]): Field | undefined {
    return this.#entry(names)?.[1];
  }

  /** A single value, or "". */
  text(...names: string[]): string {
    const field = this.get(...names);
    return field ? scalar(field, names.join(" or ")) : "";
  }

  /** Like `text`, but "" for a list or a map. */
  scalar(name: string): string {
    const field = this.get(name);
    return field?.kind === "scalar" ? field.text.trim() : "";
  }

  required(what: string, ...names: string[]): string {
    const text = this.text(...names);
    if (!text) throw new MalformedFile(this.line, `${what} has no ${names[0]}.`, "Give it one.");
    return text;
  }

  /** A lone value counts as a list of one. */
  list(...names: string[]): Field[] {
    const field = this.get(...names);
    if (!field || (field.kind === "scalar" && !field.text)) return [];
    return field.kind === "list" ? field.items : [field];
  }

  /** The entries of a list that have fields of their own. */
  maps(name: string): Fields[] {
    return mapsIn(this.list(name));
  }

  /** The meaning of a field that holds one of a few words. Undefined if it is missing or empty. */
  word<Meaning>(name: string, meanings: Record<string, Meaning>): Meaning | undefined {
    const text = this.text(name);
    if (!text) return undefined;
    const found = Object.entries(meanings).find(([word]) => normalKey(word) === normalKey(text));
    if (found) return found[1];
    const fix = `Use one of: ${Object.keys(meanings).join(", ")}.`;
    throw new MalformedFile(this.lineOf(name), `"${text}" is not a known value for ${name}.`, fix);
  }

  /** Every field but these, as Markdown, so that nothing its author wrote is kept from the agent. */
  describeExcept(...names: string[]): string {
    const skipped = new Set(names.map(normalKey));
    return this.#map.entries
      .filter(([name]) => !skipped.has(normalKey(name)))
      .map(([name, field]) => [name, describe(field)] as const)
      .filter(([, text]) => text)
      .map(([name, text]) => (normalKey(name) === "description" ? text : `${name}:\n${text}`))
      .join("\n\n");
  }

  /** The name as the file spells it, or the first of `names` if the field is missing. */
  spelling(...names: string[]): string {
    return this.#entry(names)?.[0] ?? names[0] ?? "";
  }

  set(name: string, value: unknown): Edit {
    return this.#map.set(this.spelling(name), value);
  }

  /** Writes the word in the letter case of the one that it replaces. */
  setWord(name: string, word: string): Edit {
    return this.set(name, inCaseOf(this.text(name), word));
  }

  #entry(names: string[]): [string, Field] | undefined {
    const [first, second] = names.map((name) => this.#byName.get(normalKey(name))).find(Boolean) ?? [];
    if (second) throw new MalformedFile(second[1].line, `${second[0]} is given twice.`, "Remove one of them.");
    return first;
  }
}

export const mapsIn = (list: readonly Field[]): Fields[] =>
  list.flatMap((field) => (field.kind === "map" ? [new Fields(field)] : []));

/** These fields only group others, which mean the same inside them as beside them. */
const METADATA = /^(meta|metadata|flags|relations|relationships|links|scheduling)$/;

/** A map's entries, with those of a field such as `metadata` in that field's place. */
export const withMetadata = (fields: Fields): (readonly [name: string, value: Field])[] =>
  fields.entries.flatMap(([name, field]) =>
    field.kind === "map" && METADATA.test(normalKey(name)) ? field.entries : [[name, field] as const],
  );

/** Every single value in a field, however deep, apart from the empty ones. */
export function textsIn(field: Field): string[] {
  if (field.kind === "list") return field.items.flatMap(textsIn);
  if (field.kind === "map") return field.entries.flatMap(([, value]) => textsIn(value));
  return field.kind === "scalar" && field.text.trim() ? [field.text.trim()] : [];
}

function scalar(field: Field, what: string): string {
  if (field.kind === "scalar") return field.text.trim();
  if (field.kind === "alias")
    throw new MalformedFile(field.line, "Ralph follows no YAML alias.", "Write its value out.");
  throw new MalformedFile(field.line, `Expected a single value for ${what}.`, "Write it out, in quotes if it is text.");
}

function describe(field: Field): string {
  switch (field.kind) {
    case "scalar":
      return field.text.trim();
    case "list":
      return field.items.map((item) => `- ${describe(item).replaceAll("\n", "\n  ")}`).join("\n");
    case "map":
      return field.entries.map(([name, value]) => `${name}: ${describe(value)}`).join("\n");
    case "alias":
      return scalar(field, "an alias");
  }
}

function inCaseOf(model: string, word: string): string {
  if (/^[^a-z]*[A-Z][^a-z]*$/.test(model)) return word.toUpperCase();
  return /^[A-Z]/.test(model) ? word.charAt(0).toUpperCase() + word.slice(1) : word;
}
