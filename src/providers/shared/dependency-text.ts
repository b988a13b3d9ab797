/** Reads dependencies and the parent from an issue's body, in the ways that people write them. */
import { oneLine } from "../../text/bound.ts";
import { isIssueNumber, type IssueLink, linkTo, nameOf } from "./issue-links.ts";
import { type VisibleLine, visibleLines } from "./visible-lines.ts";

export interface Relations {
  dependencies: IssueLink[];
  /** What the issue says that it waits for, where that names no other issue. */
  prose?: string;
  parent?: IssueLink;
}

const REFERENCE = String.raw`(?<![\w/&])(?:([\w.-]{1,39}\/[\w.-]{1,100})?#|GH-)(\d+)\b`;
/** `#8 (the schema), #9 and #10`. */
const RUN = String.raw`(?:(?:issues?|PRs?) )?${REFERENCE}(?:(?: ?\([^()]*\))?(?:[\s,;&+/]|and\b|issue\b|PR\b)+${REFERENCE})*`;
const ASIDE = /(?<=#\d+) ?\([^()]*\)/g;

const WAITS = "blocked by|blocked on|depends on|depends upon|dependent on";
/** Rules out a phrase that is negated or said of another issue. */
const NOT_OURS = String.raw`(?<!(?:\bnot|n['’]t|\bno longer|\bnever|#\d+(?: is)?) )`;
const WAITS_FOR = new RegExp(String.raw`${NOT_OURS}\b(?:${WAITS}|requires):? ?(${RUN})`, "gi");
const PART_OF = new RegExp(String.raw`${NOT_OURS}\bpart of:? ?(${RUN})`, "i");
const CLOSES = new RegExp(String.raw`\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? ${REFERENCE}`, "gi");
const OTHER_RELATION =
  /\b((un)?blocks|blocking|relate[ds]( to)?|(not|no longer) blocked by|part of|see also)\W*([\w.-]+\/[\w.-]+)?#\d.*/i;
const NOTHING = /^\W*((none|nothing|n\/a|not blocked|no (response|blockers?|dependenc\w+))\b|(no\W*)?$)/i;

/** Prose under "Blocked by" is a dependency. Under "Requires" it may just name a tool, so only links count there. */
const FIRM_TITLE = new RegExp(`^(${WAITS}|blockers?|dependenc(y|ies))$`, "i");
const LOOSE_TITLE = /^(requires|prerequisites?)$/i;
const PARENT_TITLE = /^parent( prd| issue)?$/i;

/** A body without any of these words need not be parsed. */
const WORTH_READING = /block|depend|require|prerequisite|parent|part of/i;

/** A title that Ralph knows needs no emphasis: `Blocked by: #8`. */
function withPlainTitle(line: VisibleLine): VisibleLine {
  const [title = "", ...rest] = line.text.split(":");
  const known = [FIRM_TITLE, LOOSE_TITLE, PARENT_TITLE].some((pattern) => pattern.test(title));
  return known && line.title === undefined ? { ...line, title, text: rest.join(":").trim() } : line;
}

/** The texts under the title of `first`. If the title's own line has an answer, only a list can continue it. */
function textsUnder(first: VisibleLine, later: VisibleLine[]): string[] {
  const isItem = ({ listed }: VisibleLine): boolean => listed && !first.listed;
  const belongs = (line: VisibleLine): boolean =>
    isItem(line) || (line.title === undefined && (first.text === "" || /^\S*#\d/.test(line.text)));
  const end = later.findIndex((line) => !belongs(line));
  const below = later.slice(0, end < 0 ? undefined : end).map(({ title = "", text }) => `${title} ${text}`.trim());
  return [first.text, ...below].filter(Boolean);
}

/** `home` is the repository that the issue is in. */
export function readRelations(body: string, home: { name: string; url: string }): Relations {
  const relations: Relations = { dependencies: [] };
  if (!WORTH_READING.test(body)) return relations;
  const linksIn = (text = ""): IssueLink[] =>
    [...text.replace(ASIDE, "").matchAll(new RegExp(REFERENCE, "gi"))]
      .map(([, repo, number]) => linkTo(repo, Number(number), home.name))
      .filter(({ number }) => isIssueNumber(number));

  const lines = visibleLines(body, new URL(home.url).host).map(withPlainTitle);
  for (const [index, line] of lines.entries()) {
    const { title = "", text } = line;
    const under = (): string[] => textsUnder(line, lines.slice(index + 1));
    if (PARENT_TITLE.test(title)) relations.parent ??= under().flatMap(linksIn)[0];
    if ((FIRM_TITLE.test(title) || LOOSE_TITLE.test(title)) && !NOTHING.test(under()[0] ?? "")) {
      const texts = under().map((each) => each.replace(OTHER_RELATION, ""));
      const links = texts.flatMap(linksIn);
      const prose = texts.find((each) => !NOTHING.test(each));
      relations.dependencies.push(...links);
      if (prose && links.length === 0 && FIRM_TITLE.test(title)) relations.prose ??= oneLine(prose, 120);
    }
    const sentence = NOTHING.test(text) ? "" : `${title} ${text}`;
    for (const [, run] of sentence.matchAll(WAITS_FOR)) relations.dependencies.push(...linksIn(run));
    relations.parent ??= linksIn(PART_OF.exec(sentence)?.[1])[0];
  }
  return relations;
}

/** Every issue and pull request that the text points to where a reader sees it, once each and in order. */
export function readLinks(text: string, home: { name: string; url: string }): IssueLink[] {
  const links = visibleLines(text, new URL(home.url).host)
    .flatMap((line) => [...line.text.matchAll(new RegExp(REFERENCE, "gi"))])
    .map(([, repo, number]) => linkTo(repo, Number(number), home.name))
    .filter(({ number }) => isIssueNumber(number));
  return [...new Map(links.map((link) => [nameOf(link), link])).values()];
}

/** The issues of the same repository that a pull request's description closes by a keyword. */
export const readClosedIssues = (body: string, home: { name: string; url: string }): number[] =>
  visibleLines(body, new URL(home.url).host)
    .flatMap(({ title = "", text }) => [...`${title} ${text}`.matchAll(CLOSES)])
    .flatMap(([, repo, number]) => (linkTo(repo, Number(number), home.name).repo ? [] : Number(number)));
