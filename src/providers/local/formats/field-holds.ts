/** The fields that make a task wait for a person, or for another time. */
import { oneLine } from "../../../text/bound.ts";
import { type Field, type Fields, normalKey, textsIn, withMetadata } from "./field.ts";
import { blocked, type ItemState, parked } from "./plan.ts";
import { type Hold, holdInNote, holdOfWord, meansNothing } from "./status-words.ts";

/** These patterns match a field's name in lower case, without `_` and `-`. */
const HOLD_TEXT =
  /^(is)?(blocked|onhold|hold|paused|suspended)(reason|until)?$|^(block(er)?|waiting)reason$|^notbefore$/;
const HOLD_FLAG =
  /^(is)?(manual(only)?|waiting|awaiting.+|hitl|human(only|required|intheloop)?|(needs|requires)(human|user|manual|approval|input|info|clarification|decision|discussion|design).*)$/;
const PARK_TEXT = /^(is)?(skip(ped)?|defer(red)?|parked|postponed|shelved|cancell?ed)(reason|until|to)?$/;
const PARK_FLAG =
  /^(is)?(optional|stretch|disabled|inactive|frozen|archived|abandoned|dropped|excluded?|deprecated|obsolete|wont(fix|do)|outofscope|ignored?|draft|notnow|do(not|nt)(pick|start|do|run|work|implement|build).*)$/;
/** These park a task when they are false. */
const GO_AHEAD_FLAG =
  /^(is|should|can)?(active|enabled?|included?|ready((for|to).+)?|approved|inscope|wanted|needed|required|eligible|actionable|runnable|automatable)$|^(should|can)(run|start|implement|automate)$/;
const LABELS = /^(labels?|tags?|type|mode|stage|resolution|priority|assignee|owner)$/;

const HOLD_LABEL = /^(blocked|on.?hold|hitl|human|(needs|ready.for).human|needs.(info|decision|approval))$/;
const PARK_LABEL = /^(deferred|postponed|wont.?(fix|do)|parked|icebox|someday|do.not.(pick|start|implement))$/;

/** `[Deferred] …` or `BLOCKED: …` at the start of a title or a note. */
const LEADING_TAG = /^(?:\[([\p{L} ]+)\]|([A-Z][A-Z ]+)(?::| [-–—] ))/u;
const TAGGED = /^(title|name|notes?|description)$/;
const HOLD_TAG = /^(blocked|on hold|hitl|deferred|postponed|parked|skipped|cancell?ed)$/i;

/**
 * The hold that a task's own fields put on it, or else those of a phase that it is in. A note for which `namesTask` is
 * true, such as "Blocked by US-001", is a dependency and no hold.
 */
export function holdInFields(
  fields: Fields | undefined,
  groups: readonly Fields[],
  namesTask: (note: string) => boolean = () => false,
): ItemState | undefined {
  for (const owner of fields ? [fields, ...groups] : groups) {
    for (const [name, field] of withMetadata(owner)) {
      for (const value of valuesFor(normalKey(name), field)) {
        const status =
          holdIn(normalKey(name), value.toLowerCase(), owner !== fields) ?? holdInText(name, value, namesTask);
        if (!status) continue;
        const why = `${owner === fields ? "It" : "Its group"} has ${name}: ${oneLine(value, 60)}.`;
        const remedy = TAGGED.test(normalKey(name)) ? `Reword ${name}` : `Remove ${name}, or change it,`;
        return (status === "parked" ? parked : blocked)(why, remedy);
      }
    }
  }
  return undefined;
}

/** A hold may have fields of its own, as in `"blocked": { "reason": "No permit" }`. */
const valuesFor = (name: string, field: Field): string[] =>
  field.kind !== "map" || HOLD_TEXT.test(name) || PARK_TEXT.test(name) ? textsIn(field) : [];

function holdIn(name: string, value: string, isGroup: boolean): Hold | undefined {
  const isTrue = ["true", "yes", "1"].includes(value);
  const saysSomething = value !== "0" && !meansNothing(value);
  if ((HOLD_TEXT.test(name) && saysSomething) || (HOLD_FLAG.test(name) && isTrue)) return "blocked";
  if ((PARK_TEXT.test(name) && saysSomething) || (PARK_FLAG.test(name) && isTrue)) return "parked";
  if (GO_AHEAD_FLAG.test(name) && ["false", "no", "off", "0"].includes(value)) return "parked";
  if (LABELS.test(name) && HOLD_LABEL.test(value)) return "blocked";
  if (LABELS.test(name) && PARK_LABEL.test(value)) return "parked";
  const isStatus = name === "status" || name === "state" ? value !== "draft" : !isGroup && name === "priority";
  return isStatus ? holdOfWord(value) : undefined;
}

function holdInText(name: string, text: string, namesTask: (note: string) => boolean): Hold | undefined {
  if (!TAGGED.test(normalKey(name))) return undefined;
  const [, bracketed, capitals] = LEADING_TAG.exec(text) ?? [];
  const tag = bracketed ?? capitals ?? "";
  if (HOLD_TAG.test(tag)) return holdOfWord(tag);
  // A title such as "Waiting for players screen" names the work.
  const [note = ""] = /^notes?$/i.test(name) || /^[\w ]+:/.test(text) ? text.split("\n") : [];
  return namesTask(note) ? undefined : holdInNote(note);
}
