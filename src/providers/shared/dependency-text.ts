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
const REFERENCES = String.raw`(?:(?:issues?|PRs?) )?${REFERENCE}(?:(?: ?\([^()]*\))?(?:[\s,;&+/]|and\b|issue\b|PR\b)+${REFERENCE})*`;
const ASIDE = /(?<=#\d+) ?\([^()]*\)/g;

const WAITS = "blocked by|blocked on|depends on|depends upon|dependent on";
/** Rules out a phrase that is negated or said of another issue. */
const NOT_OURS = String.raw`(?<!(?:\bnot|n['’]t|\bno longer|\bnever|#\d+(?: is)?) )`;
const WAITS_FOR = new RegExp(String.raw`${NOT_OURS}\b(?:${WAITS}|requires):? ?(${REFERENCES})`, "gi");
const PART_OF = new RegExp(String.raw`${NOT_OURS}\bpart of:? ?(${REFERENCES})`, "i");
const CLOSES = new RegExp(String.raw`\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? ${REFERENCE}`, "gi");
const OTHER_RELATION =
  /\b((un)?blocks|blocking|relate[ds]( to)?|(not|no longer) blocked by|part of|see also)\W*([\w.-]+\/[\w.-]+)?#\d.*/i;
const NOTHING = /^\W*((none|nothing|n\/a|not blocked|no (response|blockers?|dependenc\w+))\b|(no\W*)?$)/i;

/** Prose under "Blocked by" is a dependency. Under "Requires" it may just name a tool, so only links count there. */
const BLOCKER_TITLE = new RegExp(`^(${WAITS}|blockers?|dependenc(y|ies))$`, "i");
const REQUIREMENT_TITLE = /^(requires|prerequisites?)$/i;
const PARENT_TITLE = /^parent( prd| issue)?$/i;

/** A body without any of these words need not be parsed. */
const WORTH_READING = /block|depend|require|prerequisite|parent|part of/i;

/** Takes a known word before a colon as the line's title even if it is not bold, as in `Blocked by: #8`. */
function withPlainTitle(line: VisibleLine): VisibleLine {
  const [title = "", ...rest] = line.text.split(":");
  const known = [BLOCKER_TITLE, REQUIREMENT_TITLE, PARENT_TITLE].some((pattern) => pattern.test(title));
  return known && line.title === undefined ? { ...line, title, text: rest.join(":").trim() } : line;
}

/** The texts that belong to the title of `first`. If text follows the title on its line, only a list continues it. */
function textsUnder(first: VisibleLine, later: VisibleLine[]): string[] {
  const isItem = ({ listed }: VisibleLine): boolean => listed && !first.listed;
  const belongs = (line: VisibleLine): boolean =>
    isItem(line) || (line.title === undefined && (first.text === "" || /^\S*#\d/.test(line.text)));
  const end = later.findIndex((line) => !belongs(line));
  const below = later.slice(0, end < 0 ? undefined : end).map(({ title = "", text }) => `${title} ${text}`.trim());
  return [first.text, ...below].filter(Boolean);
}

/** The repository that a text is in. */
type Home = { name: string; url: string };

const linesOf = (text: string, home: Home): VisibleLine[] => visibleLines(text, new URL(home.url).host);

const matchLinks = (text: string, home: Home, pattern = new RegExp(REFERENCE, "gi")): IssueLink[] =>
  [...text.matchAll(pattern)]
    .map(([, repo, number]) => linkTo(repo, Number(number), home.name))
    .filter(({ number }) => isIssueNumber(number));

export function readRelations(body: string, home: Home): Relations {
  const relations: Relations = { dependencies: [] };
  if (!WORTH_READING.test(body)) return relations;
  const linksIn = (text = ""): IssueLink[] => matchLinks(text.replace(ASIDE, ""), home);

  const lines = linesOf(body, home).map(withPlainTitle);
  for (const [index, line] of lines.entries()) {
    const { title = "", text } = line;
    const under = (): string[] => textsUnder(line, lines.slice(index + 1));
    if (PARENT_TITLE.test(title)) relations.parent ??= under().flatMap(linksIn)[0];
    if ((BLOCKER_TITLE.test(title) || REQUIREMENT_TITLE.test(title)) && !NOTHING.test(under()[0] ?? "")) {
      const texts = under().map((each) => each.replace(OTHER_RELATION, ""));
      const links = texts.flatMap(linksIn);
      const prose = texts.find((each) => !NOTHING.test(each));
      relations.dependencies.push(...links);
      if (prose && links.length === 0 && BLOCKER_TITLE.test(title)) relations.prose ??= oneLine(prose, 120);
    }
    const sentence = NOTHING.test(text) ? "" : `${title} ${text}`;
    for (const [, run] of sentence.matchAll(WAITS_FOR)) relations.dependencies.push(...linksIn(run));
    relations.parent ??= linksIn(PART_OF.exec(sentence)?.[1])[0];
  }
  return relations;
}

/** Every issue and pull request that the text points to where a reader sees it, once each and in order. */
export function readLinks(text: string, home: Home): IssueLink[] {
  const links = linesOf(text, home).flatMap((line) => matchLinks(line.text, home));
  return [...new Map(links.map((link) => [nameOf(link), link])).values()];
}

/** The issues of the same repository that a pull request's description closes by a keyword. */
export const readClosedIssues = (body: string, home: Home): number[] =>
  linesOf(body, home)
    .flatMap(({ title = "", text }) => matchLinks(`${title} ${text}`, home, CLOSES))
    .flatMap(({ repo, number }) => (repo ? [] : number));
