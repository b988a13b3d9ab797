/** The fields that make a task wait: for other tasks, for a person, or for another time. None is ever passed over. */
import { oneLine } from "../../../text/bound.ts";
import { fold } from "../../../text/names.ts";
import { type Field, Fields, normalKey } from "./field.ts";
import { blocked, type DependencyId, type ItemState, MalformedFile, parked } from "./plan.ts";
import { addTo } from "./lists.ts";
import { referencesAtStart } from "./references.ts";
import { meansNothing, statusOfWord } from "./status-words.ts";
import type { NestedTask } from "./task-fields.ts";

/** These patterns match a field's name in lower case, without `_` and `-`. */
export const DEPENDS = /^(dependson|dependencies|depends|dependency|deps|dependsupon|dependencyids|predecessors)$/;
const BLOCKED_BY = /^(blockedby|blockedon|blockers?|waitsfor|waitfor|waitingon|waitingfor)$/;
/** These may also list tools or skills, so only what looks like an id counts in them. */
const MAY_DEPEND = /^(requires|needs|after|prerequisites?|prereqs|follows)$/;
const BLOCKS = /^(blocks|blocking|unblocks|unlocks|enables|before|requiredby|dependents|successors)$/;
const NO_ORDER =
  /^(id|title|name|related.*|relatesto|seealso|ref(erence)?s?|links|requirements?|covers|parallel.*|canparallel.*|supersedes|replaces|source|origin|notes?|tags|labels)$/;

const STATED = /(?:^|[.;(]\s*)(?:this \w* ?)?(?:depends on|(?:is )?blocked by):?(?=(.{0,300}))/gim;

const HOLD_TEXT = /^(is)?(blocked|onhold|hold|paused)(reason)?$|^block(er)?reason$/;
const HOLD_FLAG =
  /^(is)?(manual(only)?|waiting|hitl|human(only|required)?|(needs|requires)(human|user|manual|approval|input|clarification|decision).*)$/;
const PARK_TEXT = /^(is)?(skip(ped)?|defer(red)?|parked|postponed|cancell?ed)(reason|until|to)?$/;
const PARK_FLAG = /^(is)?(optional|stretch|disabled|archived|deprecated|obsolete|wontfix|outofscope|ignored?|draft)$/;
const GO_AHEAD_FLAG = /^(is)?(enabled|ready|approved|inscope|automatable)$/;
const LABELS = /^(labels?|tags?|type|mode|priority|assignee|owner)$/;
const HOLDING = [HOLD_TEXT, HOLD_FLAG, PARK_TEXT, PARK_FLAG, GO_AHEAD_FLAG, LABELS, /^status$/];

/** The single values of a field. A dependency may be written as `{ "id": "US-001" }`. */
function valuesOf(field: Field): DependencyId[] {
  if (field.kind === "list") return field.items.flatMap(valuesOf);
  if (field.kind === "scalar") return field.text.trim() ? [{ id: field.text.trim(), line: field.line }] : [];
  const id =
    field.kind === "map" ? field.entries.find(([name]) => /^(task|story)?id$/.test(normalKey(name))) : undefined;
  return id ? valuesOf(id[1]) : [];
}

/** The hold that a task's own fields put on it, or else those of a phase that it is in. */
export function holdInFields(fields: Fields | undefined, groups: readonly Fields[]): ItemState | undefined {
  for (const owner of fields ? [fields, ...groups] : groups) {
    for (const [name, field] of owner.entries) {
      for (const { id: value } of HOLDING.some((names) => names.test(normalKey(name))) ? valuesOf(field) : []) {
        const status = holdIn(normalKey(name), value.toLowerCase(), owner !== fields);
        const why = `${owner === fields ? "It" : "Its group"} has ${name}: ${oneLine(value, 60)}.`;
        if (status) return (status === "parked" ? parked : blocked)(why, `Remove ${name}, or change it,`);
      }
    }
  }
  return undefined;
}

function holdIn(name: string, value: string, isGroup: boolean): "parked" | "blocked" | undefined {
  const isTrue = value === "true" || value === "yes";
  if ((HOLD_TEXT.test(name) && !meansNothing(value)) || (HOLD_FLAG.test(name) && isTrue)) return "blocked";
  if ((PARK_TEXT.test(name) && !meansNothing(value)) || (PARK_FLAG.test(name) && isTrue)) return "parked";
  if (GO_AHEAD_FLAG.test(name) && (value === "false" || value === "no")) return "parked";
  if (LABELS.test(name) && /^(blocked|on.?hold|hitl|human|(needs|ready.for).human)$/.test(value)) return "blocked";
  const isStatus = isGroup ? name === "status" && value !== "draft" : name === "priority";
  if (LABELS.test(name) && /^(deferred|wont.?fix|parked|icebox)$/.test(value)) return "parked";
  const status = isStatus ? statusOfWord(value) : undefined;
  return status === "parked" || status === "blocked" ? status : undefined;
}

export interface Relations {
  dependsOn: DependencyId[];
  /** Set where the task waits for something that is described and not named by an id. */
  hold?: ItemState;
}

/** What the fields of one task, phase or plan say that it waits for. `known` tells whether a word is an id. */
export function dependenciesIn(fields: Fields, known: (id: string) => boolean = () => false): Relations {
  const relations: Relations = { dependsOn: [] };
  for (const [name, field] of fields.entries) {
    const key = normalKey(name);
    if (![DEPENDS, BLOCKED_BY, MAY_DEPEND].some((names) => names.test(key))) continue;
    if (DEPENDS.test(key) && fields.list(name).some((item) => item.kind !== "scalar" && valuesOf(item).length === 0)) {
      throw new MalformedFile(field.line, `Expected the ids of tasks in ${name}.`, "List them, or rename the field.");
    }
    for (const { id: text, line } of valuesOf(field).filter(({ id }) => known(id) || !meansNothing(id))) {
      const parts = text
        .split(",")
        .map((part) => part.trim())
        .filter(Boolean);
      const mentioned = text
        .split(/[\s,;:()]+/)
        .filter((word) => known(word) && (/\D/.test(word) || /^(task|story) \S+$/i.test(text)));
      const looksLikeIds = parts.every((part) => known(part) || /^([a-z]+-)*[a-z]?\d[\w./-]*$/i.test(part));
      const ids = looksLikeIds || (DEPENDS.test(key) && mentioned.length === 0) ? parts : mentioned;
      relations.dependsOn.push(...ids.map((id) => ({ id, line })));
      if (ids.length === 0 && BLOCKED_BY.test(key) && text !== "true") {
        relations.hold ??= blocked(`It has ${name}: ${oneLine(text, 60)}.`, `Empty ${name}`);
      }
    }
  }
  return relations;
}

/** Reads the tasks together, and returns a function that gives the relations of the task at an index. */
export function relationsOf(
  tasks: readonly NestedTask[],
  ids: readonly string[],
): (index: number, isOpen: boolean) => Relations {
  const taskIds = new Set(ids.map(fold));
  const members = new Map<string, string[]>();
  const blockers = new Map<string, DependencyId[]>();
  for (const [index, { fields, groups }] of tasks.entries()) {
    const id = ids[index] ?? "";
    for (const name of groups.flatMap((group) => ["id", "name"].map((key) => fold(group.scalar(key))))) {
      if (name) addTo(members, name, id);
    }
    for (const other of fields.entries.flatMap(([name, field]) =>
      BLOCKS.test(normalKey(name)) ? valuesOf(field) : [],
    )) {
      addTo(blockers, fold(other.id), { id, line: other.line });
    }
  }
  const known = (id: string): boolean => taskIds.has(fold(id)) || members.has(fold(id));
  const toGroup = (link: DependencyId): DependencyId[] =>
    members.get(fold(link.id))?.map((id) => ({ ...link, id })) ?? [link];
  /** Task Master's `3.2` is a subtask, for which a task waits by waiting for task 3. */
  function toTask(link: DependencyId): DependencyId[] {
    if (taskIds.has(fold(link.id))) return [link];
    const owner = link.id.replace(/\.\d+$/, "");
    return taskIds.has(fold(owner)) ? [{ ...link, id: owner }] : toGroup(link);
  }

  return (index, isOpen) => {
    const { fields, groups } = tasks[index] as NestedTask;
    const id = ids[index] ?? "";
    const own = dependenciesIn(fields, known);
    const inherited = groups.map((group) => dependenciesIn(group, known));
    const ofSubtasks = fields
      .list("subtasks")
      .flatMap((subtask) =>
        subtask.kind === "map" ? dependenciesIn(new Fields(subtask, "This subtask")).dependsOn : [],
      )
      .filter((link) => /^\d+\.\d+$/.test(link.id))
      .flatMap(toTask)
      .filter((link) => link.id !== id && taskIds.has(link.id));
    const links = [
      ...own.dependsOn.flatMap(toTask),
      ...inherited.flatMap(({ dependsOn }) => dependsOn.flatMap(toGroup)),
      ...(blockers.get(fold(id)) ?? []),
      ...ofSubtasks,
      ...dependenciesInText(fields).filter((link) => taskIds.has(fold(link.id)) && fold(link.id) !== fold(id)),
    ];
    const dependsOn = [...new Map(links.map((link) => [fold(link.id), link])).values()];
    const explained = new Set([id, ...links.map((link) => link.id)].map(fold));
    if (isOpen) refuseUnknownRelation(fields, (other) => taskIds.has(fold(other)), explained);
    return { dependsOn, hold: [own, ...inherited].find(({ hold }) => hold)?.hold };
  };
}

/** The words that follow "Depends on" or "Blocked by" at the start of a sentence, in a task's notes or description. */
function dependenciesInText(fields: Fields): DependencyId[] {
  return fields.entries.flatMap(([, field]) =>
    valuesOf(field).flatMap(({ id: text, line }) =>
      [...text.matchAll(STATED)]
        .flatMap(([, rest = ""]) => referencesAtStart(rest))
        .filter(({ name, prefixed }) => prefixed || /^\D/.test(name))
        .map(({ name }) => ({ id: name, line })),
    ),
  );
}

/** A field that holds nothing but other tasks' ids may set an order, and Ralph must not guess which way. */
function refuseUnknownRelation(fields: Fields, isTask: (id: string) => boolean, explained: ReadonlySet<string>): void {
  for (const [name, field] of fields.entries) {
    if ([DEPENDS, BLOCKED_BY, MAY_DEPEND, BLOCKS, NO_ORDER].some((names) => names.test(normalKey(name)))) continue;
    const items = field.kind === "list" ? field.items : [field];
    const values = items.map((item) => (item.kind === "scalar" ? item.text.trim() : ""));
    // Where ids are numbers, a lone number is a phase or an estimate.
    if (!values.every(isTask) || (field.kind !== "list" && /^[\d.]+$/.test(values.join()))) continue;
    const other = values.find((id) => !explained.has(fold(id)));
    if (other === undefined) continue;
    throw new MalformedFile(
      field.line,
      `The field ${name} names the task ${other}, and Ralph does not know what that means.`,
      "Rename it to dependsOn if this task must wait for that one, or to related if not.",
    );
  }
}
