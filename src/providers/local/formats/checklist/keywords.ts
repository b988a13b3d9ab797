/** The words by which a checklist's headings, remarks and boxes park, block, finish or rank its tasks. */
import { oneLine } from "../../../../text/bound.ts";
import { held, type HoldStatus, type ItemState, type ItemStatus } from "../plan.ts";
import { statusOfWord } from "../status-words.ts";

const anyOf = (...parts: string[]): RegExp => new RegExp(parts.join("|"), "iu");

/** A heading that starts like this parks its tasks, however it goes on. */
const PARKING_START =
  /^[^\p{L}]*(optional|future(?![\s-]proof)|nice[\s-]to[\s-]haves?|out[\s-]of[\s-]scope|non[\s-]?goals?)\b/iu;
const NOT_NOW = String.raw`optional|future|nice.to.haves?|stretch|bonus|later|someday|maybe|ideas|wish.?list|icebox|parking lot|post.(mvp|launch|v\d)|deferred|postponed|parked|skip(ped)?|cancell?ed|dropped|descoped|rejected|abandoned|obsolete|archived?|won['’]?t.?(do|fix|have)|out.of.scope|shelved|frozen|excluded|superseded|if time (permits|allows)|not (now|yet|doing|planned|scheduled|needed|in scope|required)|not (in|for|part of) (this|the current|the|v\d) ?(sprint|release|version|milestone|phase|iteration|round|mvp)?`;
/** Words that may follow without changing the meaning, as in "Deferred tasks". */
const FILLER = String.raw`tasks?|items?|work|features?|goals?|ideas|enhancements?|improvements?|backlog|phases?|scope|stories|issues|bugs|fixes|tech(nical)? debt|for now|for later|indefinitely`;
const PARKED = anyOf(
  String.raw`^((explicitly|intentionally|for|possible|potential) )?(${NOT_NOW})( (${FILLER}|${NOT_NOW}))*$`,
  String.raw`^(deferred|postponed|skipped|cancell?ed|superseded) (to|until|for|by|from|per|because)\b`,
  String.raw`^(do not|don['’]t) (pick|start|do|work|implement|build|touch)( up| on)?( these| this| yet| now)*( (until|unless|without|before) .*)?$`,
  "^(可[选選]|延[后後]|暂缓|暂不|未[来來]|后续|将来|今後|オプション|任意|보류|향후).{0,4}$",
  "^(opcional|optionnel|opzionale|futuro|adiado|aplazado|später|plus tard|отложено|опционально)$",
);
const BLOCKED = anyOf(
  String.raw`^(blocked|on.hold|paused|suspended|waiting|hitl|(human|manual).only|human|for (a )?humans?)( (${FILLER}))?$`,
  String.raw`^(blocked (by|on|until)|waiting (on|for)|awaiting)\b`,
  String.raw`^(needs?|requires?|pending) (a )?(human|decision|discussion|clarification|approval|user (input|action))\b`,
  "^(已?阻塞|ブロック中|保留|bloqueado|bloqué|blockiert)$",
);
/** A check mark or `DONE` at a heading's end, or `(done)` in any case. */
const DONE = [
  /[✅✔☑]\uFE0F?\W{0,5}(done|completed?)?\W{0,5}(\(.*\))?\W*$/iu,
  /\b(DONE|COMPLETED?)\W*$/,
  /([([—–]|\s-)[\s*]*(done|completed?)\b([\s,:]+\d.*)?\W*$/i,
];

/** These sections list what must be true when the work is done. */
const CRITERIA = anyOf(
  String.raw`^(\S+ ){0,3}(success|acceptance|exit|completion|done|verification|validation|quality|launch|release) criteria( (for|checklist)\b.*)?$`,
  String.raw`^(definition of done|dod|done when|acceptance|success (metrics|indicators)|quality gates?|constitution check|(status )?legend)$`,
  "^([验驗]收|完成|成功)(标准|標準|指标|指標|条件|條件)$|^(受け入れ|受入|完了|成功)(基準|条件)$|^(완료|성공|수용) ?(기준|조건)$|^检查点",
  "^(crit[eéè]r(ios|es) d[e'’] ?(aceptación|aceitação|aceite|éxito|sucesso|acceptation|succès)|akzeptanzkriterien|критерии (при[её]мки|успеха|готовности))$",
);
/** Beside tasks that have ids, these sections check the plan. In a plain checklist they may well be work. */
const CHECKS = anyOf(
  String.raw`^((final|manual|automated|overall|task) )?(verification|validation)( (steps|gates?|plan))?$`,
  String.raw`^((?!task|implementation)\S+ ){1,3}checklist$`,
  "^(checkpoints?|prerequisites|open questions|(final )?checks|criteria|acceptance tests|test plan|how to (verify|test))$",
  "^(goals|requirements|expected (outcomes?|results?)|definition of ready|sign.?off|before (merging|you merge))$",
);
const WORK_TO_DO =
  /^(to.?do|next( up| steps)?|up next|remaining|pending|in progress|open|(high|medium|low) priority)( tasks| work| items)?$/i;

const PRIORITIES: Record<string, number> = { critical: 0, highest: 0, high: 1, medium: 2, low: 3, lower: 3, lowest: 3 };
const LEVEL = Object.keys(PRIORITIES).join("|");
const PRIORITY = anyOf(String.raw`\b(${LEVEL})[\s-]+priority\b`, String.raw`\bpriority\W+(${LEVEL})\b`);

/** The parts of a heading or a line, without numbers, emphasis and emoji: `3. **Later** (v2)` has `Later` and `v2`. */
function phrasesOf(text: string, separators = /[()[\]（）:：;,，/&—–]|\s-+\s|\*\*/): string[] {
  return oneLine(text, 2000)
    .replace(/`[^`]*`/g, "code")
    .split(separators)
    .map((phrase) => phrase.replace(/^[^\p{L}]+|[^\p{L}\d]+$/gu, ""))
    .filter(Boolean);
}

const says = (words: RegExp, heading: string): boolean => phrasesOf(heading).some((phrase) => words.test(phrase));

/** Only the heading's main words count: "Phases (with exit criteria)" and "Tasks & acceptance criteria" list work. */
export function listsCriteria(heading: string): boolean {
  const [first = "", second = ""] = phrasesOf(heading.replace(/\(.*?\)/g, ""));
  return CRITERIA.test(first) || (/\d/.test(first) && CRITERIA.test(second) && /criteria/i.test(second));
}

export const listsChecks = (heading: string): boolean => says(CHECKS, heading);
export const listsWork = (heading: string): boolean => says(WORK_TO_DO, heading);
export const startsWithCheckMark = (heading: string): boolean => /^[\s*]*[✅✔☑]/u.test(heading);
export const saysDone = (heading: string): boolean => DONE.some((form) => form.test(heading));

export function holdInHeading(heading: string): HoldStatus | undefined {
  // spec-kit leaves this note on its test sections, which it writes only if tests were requested.
  if (/\bif (tests )?requested/i.test(heading)) return undefined;
  // Beside a priority, "post-launch" only says when the work is due.
  const words = PRIORITY.test(heading) ? heading.replace(/post.(mvp|launch)/i, "") : heading;
  if (PARKING_START.test(words) || says(PARKED, words)) return "parked";
  return says(BLOCKED, heading) ? "blocked" : undefined;
}

/** A heading or a label as it is quoted in a message. */
export const plainHeading = (heading: string): string => oneLine(heading.replace(/\*|[:：]\**$/g, ""), 60);

/** The hold that a heading, or the name of a phase, puts on the tasks under it. `later` comes from `laterHeadings`. */
export const holdUnder = (
  heading: string,
  later: readonly string[],
  noun: "section" | "phase",
): ItemState | undefined =>
  held(
    later.includes(heading) ? "parked" : holdInHeading(heading),
    `It is under "${plainHeading(heading)}".`,
    `Move it out of that ${noun}`,
  );

const TIME_BOX = /^(this|current|next) (release|version|sprint|iteration|milestone)\b/i;

/** Alone, "Next release" usually lists the work at hand. Beside "This release" or "Current sprint" it means not now. */
export function laterHeadings(headings: readonly string[]): string[] {
  const timeOf = (heading: string): string | undefined =>
    phrasesOf(heading)
      .map((phrase) => TIME_BOX.exec(phrase)?.[1]?.toLowerCase())
      .find(Boolean);
  const hasCurrent = headings.map(timeOf).some((time) => time && time !== "next");
  return hasCurrent ? headings.filter((heading) => timeOf(heading) === "next") : [];
}

/** A remark before or after a task's words, such as `BLOCKED: …` or `… (stretch goal)`. */
export function holdInRemark(text: string): { status: HoldStatus; remark: string } | undefined {
  const phrases = phrasesOf(text, /[()[\]（）;—–]|:\s|\s-+\s|\*\*/);
  // In the middle of a line, a lone word such as "optional" more often describes a parameter than the task.
  const ends = phrases.length > 1 ? [phrases[0] ?? "", phrases.at(-1) ?? ""] : [];
  const tags = text.match(/(?<=\s[#@])(blocked|deferred|someday|on.hold|hitl)$/i)?.slice(0, 1) ?? [];
  const remarks = [
    ...ends,
    ...tags,
    ...phrases.filter((phrase) => /^(blocked|BLOCKED|DEFERRED|SKIPPED)\b/.test(phrase)),
  ];
  const parked = remarks.find((remark) => PARKED.test(remark));
  if (parked) return { status: "parked", remark: parked };
  const blocked =
    remarks.find((remark) => BLOCKED.test(remark)) ?? /\((?!when|if)\w+ blocked (?:by|on) .*?\)/.exec(text)?.[0];
  return blocked ? { status: "blocked", remark: blocked } : undefined;
}

/** Undefined for a mark that Ralph does not know. `[-]` is begun in Kiro, and cancelled elsewhere. */
export function statusOfMark(mark: string, isKiro: boolean): ItemStatus | undefined {
  if (/^\s*[x✓✔✅☑]\uFE0F?\s*$/iu.test(mark)) return "done";
  if (mark === "-") return isKiro ? "todo" : "parked";
  return /^\s*$|^[~/>!?🔄🚧⏳⬜]/u.test(mark) ? "todo" : statusOfWord(mark);
}

/** The nearest heading that names a priority decides. Without one, a task counts as medium. */
export function priorityOf(headings: readonly string[]): number {
  const [, before, after] = headings.map((heading) => PRIORITY.exec(heading)).findLast(Boolean) ?? [];
  return PRIORITIES[(before ?? after ?? "medium").toLowerCase()] ?? 2;
}
