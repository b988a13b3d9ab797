/** The fields that make a task wait for other tasks. An unknown field that names a task is an error. */
import { oneLine } from "../../../text/bound.ts";
import { fold } from "../../../text/names.ts";
import { type Field, type Fields, normalKey, textsIn, withMetadata } from "./field.ts";
import { held, type DependencyId, type ItemState, MalformedFile } from "./plan.ts";
import { holdInFields } from "./field-holds.ts";
import { withPlainSpaces } from "./invisible.ts";
import { addTo } from "./lists.ts";
import { referencesAtStart } from "./references.ts";
import { meansNothing } from "./status-words.ts";
import type { NestedTask } from "./task-fields.ts";

/** These patterns match a field's name in lower case, without `_` and `-`. */
export const DEPENDS =
  /^(dependson|dependencies|depends|dependency|deps|dependsupon|dependencyids|dependsonids|dependsontasks|predecessors)$/;
const BLOCKED_BY = /^(blocked(by|on)|blockers?|wait(s|ing)?(for|on))(tasks?|story|stories)?(ids?)?$/;
/** These may also list tools or skills, so only what looks like an id counts in them. */
const MAY_DEPEND = /^(requires|needs|(run|start)?after|prerequisites?|prereqs|follows)(tasks?|story|stories)?(ids?)?$/;
const BLOCKS = /^(blocks|blocking|unblocks|unlocks|enables|before|requiredby|dependents|successors)$/;
/** These may name other tasks without saying which comes first. */
const NO_ORDER =
  /^(id|title|name|related.*|relatesto|seealso|ref(erence)?s?|links|requirements?|covers|parallel.*|canparallel.*|supersedes|replaces|source|origin|notes?|tags|labels)$/;

const STATED =
  /(?:^|[.;(]\s*)(?:this \w* ?)?(?:depends on|(?:is )?(?:blocked (?:by|on|until)|waiting (?:on|for))):?(?=(.{0,300}))/gim;

/** The single values of a field. A dependency may be written as `{ "id": "US-001" }`. */
function valuesOf(field: Field): DependencyId[] {
  if (field.kind === "list") return field.items.flatMap(valuesOf);
  if (field.kind === "scalar") return field.text.trim() ? [{ id: field.text.trim(), line: field.line }] : [];
  const id =
    field.kind === "map" ? field.entries.find(([name]) => /^(task|story)?id$/.test(normalKey(name))) : undefined;
  return id ? valuesOf(id[1]) : [];
}

interface Waits {
  dependsOn: DependencyId[];
  /** Set where it waits for a person, or for something that is described and not named by an id. */
  hold?: ItemState;
}

/** What the fields of one task, phase or plan say that it waits for. `known` tells whether a word is an id. */
function dependenciesIn(fields: Fields, known: (id: string) => boolean = () => false): Waits {
  const waits: Waits = { dependsOn: [] };
  for (const [name, field] of withMetadata(fields)) {
    const key = normalKey(name);
    if (![DEPENDS, BLOCKED_BY, MAY_DEPEND].some((names) => names.test(key))) continue;
    if (DEPENDS.test(key) && fields.list(name).some((item) => item.kind !== "scalar" && valuesOf(item).length === 0)) {
      throw new MalformedFile(field.line, `Expected the ids of tasks in ${name}.`, "List them, or rename the field.");
    }
    const values = valuesOf(field);
    // A blocker may be described in fields of its own, without any id.
    if (values.length === 0) values.push(...textsIn(field).map((id) => ({ id, line: field.line })));
    for (const { id: text, line } of values.filter(({ id }) => known(id) || !meansNothing(id))) {
      const parts = text
        .split(",")
        .map((part) => part.trim())
        .map((part) => (!known(part) && known(part.replace(/^#/, "")) ? part.slice(1) : part))
        .filter(Boolean);
      const mentioned = text
        .split(/[\s,;:()]+/)
        .filter((word) => known(word) && (/\D/.test(word) || /^(task|story) \S+$/i.test(text)));
      const looksLikeIds = parts.every((part) => known(part) || /^([a-z]+-)*[a-z]?\d[\w./-]*$/i.test(part));
      const ids = looksLikeIds || (DEPENDS.test(key) && mentioned.length === 0) ? parts : mentioned;
      waits.dependsOn.push(...ids.map((id) => ({ id, line })));
      // `blocker: true` says that the task is urgent, and not that it waits.
      const blocksOthers = key === "blocker" && text === "true";
      if (ids.length === 0 && BLOCKED_BY.test(key) && !blocksOthers) {
        waits.hold ??= held("blocked", `It has ${name}: ${oneLine(text, 60)}.`, `Empty ${name}`);
      }
    }
  }
  return waits;
}

/** What all tasks of a PRD or a feature wait for, by the plan's own fields. */
export function planWaits(plan: Fields): Waits {
  const { dependsOn, hold } = dependenciesIn(plan);
  return { dependsOn, hold: holdInFields({ groups: [plan] }, dependsOn) ?? hold };
}

/** Reads the tasks together, and returns a function that tells what the task at an index waits for. */
export function taskWaits(
  tasks: readonly NestedTask[],
  ids: readonly string[],
): (index: number, isOpen: boolean) => Waits {
  const taskIds = new Set(ids.map(fold));
  /** The ids of each phase's tasks, by the phase's id or name. */
  const members = new Map<string, string[]>();
  /** For each task, those that say that they block it. */
  const blockers = new Map<string, DependencyId[]>();
  for (const [index, { fields, groups }] of tasks.entries()) {
    const id = ids[index] ?? "";
    for (const name of groups.flatMap((group) => ["id", "name"].map((key) => fold(group.scalar(key))))) {
      if (name) addTo(members, name, id);
    }
    const later = withMetadata(fields).flatMap(([name, field]) =>
      BLOCKS.test(normalKey(name)) ? valuesOf(field) : [],
    );
    for (const other of later) addTo(blockers, fold(other.id), { id, line: other.line });
  }
  const isTask = (id: string): boolean => taskIds.has(fold(id));
  const known = (id: string): boolean => isTask(id) || members.has(fold(id));
  const toGroup = (link: DependencyId): DependencyId[] =>
    members.get(fold(link.id))?.map((id) => ({ ...link, id })) ?? [link];
  /** Task Master's `3.2` is a subtask, for which a task waits by waiting for task 3. */
  function toTask(link: DependencyId): DependencyId[] {
    if (isTask(link.id)) return [link];
    const owner = link.id.replace(/\.\d+$/, "");
    return isTask(owner) ? [{ ...link, id: owner }] : toGroup(link);
  }

  return (index, isOpen) => {
    const { fields, groups } = tasks[index] as NestedTask;
    const id = ids[index] ?? "";
    const own = dependenciesIn(fields, known);
    const inherited = groups.map((group) => dependenciesIn(group, known));
    const ofSubtasks = fields
      .maps("subtasks")
      .flatMap((subtask) => dependenciesIn(subtask).dependsOn)
      .filter((link) => /^\d+\.\d+$/.test(link.id))
      .flatMap(toTask)
      .filter((link) => link.id !== id && taskIds.has(link.id));
    const links = [
      ...own.dependsOn.flatMap(toTask),
      ...inherited.flatMap(({ dependsOn }) => dependsOn.flatMap(toGroup)),
      ...(blockers.get(fold(id)) ?? []),
      ...ofSubtasks,
      ...dependenciesInText(fields).filter((link) => isTask(link.id) && fold(link.id) !== fold(id)),
    ];
    const dependsOn = [...new Map(links.map((link) => [fold(link.id), link])).values()];
    const explained = new Set([id, ...links.map((link) => link.id)].map(fold));
    if (isOpen) refuseUnknownRelation(fields, isTask, explained);
    const hold = holdInFields({ fields, groups }, [...links, ...inherited.flatMap((waits) => waits.dependsOn)]);
    return { dependsOn, hold: hold ?? [own, ...inherited].find((waits) => waits.hold)?.hold };
  };
}

/** The ids that follow "Depends on" or "Blocked by" at the start of a sentence. */
const idsWaitedFor = (text: string): string[] =>
  [...withPlainSpaces(text).matchAll(STATED)]
    .flatMap(([, rest = ""]) => referencesAtStart(rest))
    .filter(({ name, prefixed }) => prefixed || /^\D/.test(name))
    .map(({ name }) => name);

const dependenciesInText = (fields: Fields): DependencyId[] =>
  fields.entries
    .flatMap(([, field]) => valuesOf(field))
    .flatMap(({ id: text, line }) => idsWaitedFor(text).map((id) => ({ id, line })));

/** A field that holds other tasks' ids may set an order, and Ralph must not guess which way. */
function refuseUnknownRelation(fields: Fields, isTask: (id: string) => boolean, explained: ReadonlySet<string>): void {
  for (const [name, field] of withMetadata(fields)) {
    const other = tasksNamedIn(name, field, isTask).find((id) => !explained.has(fold(id)));
    if (other === undefined) continue;
    throw new MalformedFile(
      field.line,
      `The field ${name} names the task ${other}, and Ralph does not know what that means.`,
      "Rename it to dependsOn if this task must wait for that one, or to related if not.",
    );
  }
}

const setsOrder = (name: string): boolean =>
  [DEPENDS, BLOCKED_BY, MAY_DEPEND, BLOCKS].some((names) => names.test(normalKey(name)));

/** The tasks that a field of unknown meaning names. */
function tasksNamedIn(name: string, field: Field, isTask: (id: string) => boolean): string[] {
  const words = textsIn(field).flatMap((text) => (/^[^\s,]+(, ?[^\s,]+)+$/.test(text) ? text.split(/, ?/) : text));
  // A link may say what kind it is, as in { "type": "blocked_by", "id": "US-002" }.
  if (setsOrder(name) || (NO_ORDER.test(normalKey(name)) && !words.some(setsOrder))) return [];
  const items = field.kind === "list" ? field.items : [field];
  const holdsOnlyIds = items.every(({ kind }) => kind === "scalar") && words.every(isTask);
  // Where ids are numbers, a lone number is a phase or an estimate.
  if (holdsOnlyIds && (field.kind === "list" || !/^[\d.]+$/.test(words.join()))) return words;
  // Among other values, only an id such as US-002 is sure to be one.
  return words.filter((word) => isTask(word) && /\p{L}.*\d/u.test(word));
}
