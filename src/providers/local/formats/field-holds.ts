/** The fields that make a task wait for a person, or for another time. */
import { oneLine } from "../../../text/bound.ts";
import { fold } from "../../../text/names.ts";
import { type Field, type Fields, normalKey, textsIn, withMetadata } from "./field.ts";
import { withPlainSpaces } from "./invisible.ts";
import { type DependencyId, held, isHold, type ItemState, type ItemStatus, type Plan } from "./plan.ts";
import { holdInNote, meansNothing, statusOfWord } from "./status-words.ts";

/** These match a field's name in lower case, without `_` and `-`. A `_TEXT` field holds by any value, a `_FLAG` if true. */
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
const TEXT_FIELD = /^(title|name|notes?|description)$/;
const HOLD_TAG = /^(blocked|on hold|hitl|deferred|postponed|parked|skipped|cancell?ed)$/i;

/** The hold that the fields of a task, or else of a group that it is in, put on it. */
export function holdInFields(
  { fields, groups }: { fields?: Fields; groups: readonly Fields[] },
  dependsOn: readonly DependencyId[],
): ItemState | undefined {
  for (const owner of fields ? [fields, ...groups] : groups) {
    for (const [name, field] of withMetadata(owner)) {
      const key = normalKey(name);
      for (const value of valuesFor(key, field).map(withPlainSpaces)) {
        const isText = TEXT_FIELD.test(key);
        const status = isText
          ? statusInText(key, value, dependsOn)
          : statusInField(key, value.toLowerCase(), owner !== fields);
        const why = `${owner === fields ? "It" : "Its group"} has ${name}: ${oneLine(value, 60)}.`;
        const hold = held(status, why, isText ? `Reword ${name}` : `Remove ${name}, or change it,`);
        if (hold) return hold;
      }
    }
  }
  return undefined;
}

/**
 * A field at the top of a file, such as `status: on-hold` or `active: false`, parks all of it. Three kinds do not:
 * `draft`, which templates put on every file, a count such as `blocked: 2`, and a setting such as `needsApproval`.
 */
export function statusOfFile(fields: readonly [name: string, value: string][]): Pick<Plan, "status" | "remedy"> {
  const [name] =
    fields.find(([name, value]) => {
      const key = normalKey(name);
      const counts = key === "status" || (/^(true|false)$/i.test(value) && !HOLD_FLAG.test(key));
      return counts && !/draft/i.test(key + value) && isHold(statusInField(key, value.toLowerCase(), true));
    }) ?? [];
  if (!name) return { status: "active" };
  return { status: "parked", remedy: normalKey(name) === "status" ? undefined : `Remove ${name}, or change it,` };
}

/** A hold may have fields of its own, as in `"blocked": { "reason": "No permit" }`. */
const valuesFor = (name: string, field: Field): string[] =>
  field.kind !== "map" || HOLD_TEXT.test(name) || PARK_TEXT.test(name) ? textsIn(field) : [];

function statusInField(name: string, value: string, isGroup: boolean): ItemStatus | undefined {
  const isTrue = ["true", "yes", "1"].includes(value);
  const saysSomething = value !== "0" && !meansNothing(value);
  if ((HOLD_TEXT.test(name) && saysSomething) || (HOLD_FLAG.test(name) && isTrue)) return "blocked";
  if ((PARK_TEXT.test(name) && saysSomething) || (PARK_FLAG.test(name) && isTrue)) return "parked";
  if (GO_AHEAD_FLAG.test(name) && ["false", "no", "off", "0"].includes(value)) return "parked";
  if (LABELS.test(name) && HOLD_LABEL.test(value)) return "blocked";
  if (LABELS.test(name) && PARK_LABEL.test(value)) return "parked";
  // A priority may say "won't have". On a phase or a PRD, "draft" says nothing about the tasks.
  const isStatus = name === "status" || name === "state" ? value !== "draft" : !isGroup && name === "priority";
  return isStatus ? statusOfWord(value) : undefined;
}

function statusInText(name: string, text: string, dependsOn: readonly DependencyId[]): ItemStatus | undefined {
  const [, bracketed, capitals] = LEADING_TAG.exec(text) ?? [];
  const tag = bracketed ?? capitals ?? "";
  if (HOLD_TAG.test(tag)) return statusOfWord(tag);
  // Outside the notes only the form "Blocked: …" counts, since a title such as "Waiting for players" names the work.
  const [note = ""] = name.startsWith("note") || /^[\w ]+:/.test(text) ? text.split(/(?<!:)\n/) : [];
  // A note such as "Blocked by US-001" only repeats a dependency, so it needs no person to lift it.
  const words: string[] = fold(note).match(/\w([\w./-]*\w)?/g) ?? [];
  return dependsOn.some(({ id }) => words.includes(fold(id))) ? undefined : holdInNote(oneLine(note, 300));
}
