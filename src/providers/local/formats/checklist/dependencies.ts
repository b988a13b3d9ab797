/** Reads what a checklist's tasks wait for from sentences and fields such as `Depends on: Task 2`. */
import { oneLine } from "../../../../text/bound.ts";
import { fold } from "../../../../text/names.ts";
import { withPlainSpaces } from "../invisible.ts";
import { addTo } from "../lists.ts";
import { referencesAtStart } from "../references.ts";
import { meansNothing } from "../status-words.ts";
import { seriesOf } from "./ids.ts";
import type { TaskSection } from "./task-section.ts";

/** These always state a dependency. After those of `MAY_WAIT`, only a task of the file does. */
const WAITS = "depends?[ _-]?(?:up)?on|dependent on|depends|blocked[ _-]?(?:by|on|until)";
const MAY_WAIT = "dependenc(?:y|ies)|deps|prerequisites?|requires|needs|after|wait(?:s|ing)? (?:for|on)|blockers?";
const PHRASE = new RegExp(
  String.raw`(?<!\b(?:not|no|no longer) )\b(?:(${WAITS})|(blocks|unblocks)|${MAY_WAIT})\b(:)?(?=(.{0,300}))`,
  "gi",
);
const PART = /\b(phase|milestone|stage|sprint|epic)s? (\d[\w.]*\w|\d)/gi;

const SENTENCE = new RegExp(String.raw`^.{0,40}?\d\w?(?: \([^()]*\))?:? (?:is |are )?((?:${WAITS}|blocks)\b.*)`, "i");

export interface StatedDependencies {
  waitsFor: TaskSection[];
  blocks: TaskSection[];
  /** Something that the text waits for, and that is no task of the file. */
  unknown?: string;
}

/** Finds tasks by their own id, by the id of their group, or by their phase. */
export class TaskIndex {
  readonly #byName = new Map<string, TaskSection[]>();
  readonly #series: Set<string>;

  constructor(private readonly sections: readonly TaskSection[]) {
    const ids = new Set(sections.flatMap(({ id }) => (id ? [fold(id)] : [])));
    this.#series = new Set([...ids].map(seriesOf));
    for (const section of sections) {
      const parts = section.above.flatMap(
        (heading) => /^\W*([a-z]+-\d[\w.]*\b|\d+(?=\. ))/i.exec(normalize(heading))?.[1] ?? [],
      );
      const shared = [...section.groups.map(({ id }) => id), ...parts].map(fold).filter((name) => !ids.has(name));
      const own = section.id
        ? [fold(section.id), ...(/^\w+-\d\w*/.exec(fold(normalize(section.heading?.text ?? ""))) ?? [])]
        : [];
      for (const name of new Set([...own, ...shared])) addTo(this.#byName, name, section);
    }
  }

  /** `name` may be a range, such as `T003-T007`. */
  find(name: string): TaskSection[] {
    const exact = (part: string): TaskSection[] => this.#byName.get(fold(part)) ?? [];
    if (exact(name).length > 0) return exact(name);
    for (const { index } of name.matchAll(/-/g)) {
      const [first, last] = [exact(name.slice(0, index))[0], exact(name.slice(index + 1)).at(-1)];
      if (first && last) return this.sections.filter(({ line }) => first.line <= line && line <= last.line);
    }
    return [];
  }

  /** Reads `(depends on T012, T013)`, `**Blocked by:** Task 2`, `Blocks: US-003` and the like. */
  read(text: string): StatedDependencies {
    const stated: StatedDependencies = { waitsFor: [], blocks: [] };
    for (const [, isCertain, isReverse, colon, rest = ""] of normalize(text).matchAll(PHRASE)) {
      if (meansNothing(rest)) continue;
      const references = referencesAtStart(rest);
      const endsRemark = (isCertain ? /^([\d\s,&]|and)+(\)|\.?$)/ : /^([\d\s,&]|and)+\)/).test(rest);
      for (const { name, prefixed } of references) {
        // In a sentence, a bare number is more often a count: "after 3 retries".
        if (!colon && !prefixed && !endsRemark && /^\d/.test(name) && !(isCertain && name.includes("."))) break;
        const found = this.find(name);
        (isReverse ? stated.blocks : stated.waitsFor).push(...found);
        const looksLikeTask = prefixed || this.#series.has(seriesOf(name));
        if (found.length === 0 && !isReverse && (isCertain ? colon || looksLikeTask : colon && looksLikeTask))
          stated.unknown ??= name;
      }
      if (isCertain && colon && references.length === 0) {
        const titled = this.sections.filter(({ title }) => fold(rest).includes(fold(title)));
        stated.waitsFor.push(...titled);
        if (titled.length === 0) stated.unknown ??= oneLine(rest.replace(/[).]+$/, ""), 60);
      }
    }
    return stated;
  }

  /** Reads a line outside any task, such as `Task 5 depends on Task 3`. Its first ids are the subject. */
  readSentence(line: string): StatedDependencies & { subjects: TaskSection[] } {
    const words = normalize(line).replace(/^\W+/, "");
    const subjects = referencesAtStart(words).flatMap(({ name, prefixed }) =>
      prefixed || /^\D|\./.test(name) ? this.find(name) : [],
    );
    const [, predicate = ""] = SENTENCE.exec(words) ?? [];
    return { ...this.read(predicate), subjects };
  }
}

/** Drops code and emphasis, joins a field with the list below it, and makes one word of `Phase 2` and of `T1 to T4`. */
export const normalize = (text: string): string =>
  withPlainSpaces(text)
    .replace(/^[ \t]*(```|~~~)[^]*?^[ \t]*\1/gm, "")
    .replace(/[*`]|\b_|_\b/g, "")
    .replace(/^#+ +(dependencies|depends on|blocked by)[ \t]*$/gim, "$1:")
    .replace(
      /:[ \t]*((?:\s*\n[ \t]*[-+] (?!\[)[^:\n]*$)+)/gm,
      (_all, list: string) => `:${list.replace(/\s*\n[ \t]*[-+] /g, ", ").slice(1)}`,
    )
    .replace(PART, "$1-$2")
    .replace(/(?<=\d)(?: ?– ?|\.\.+| to | through )(?=[A-Z]*-?\d)/g, "-");
