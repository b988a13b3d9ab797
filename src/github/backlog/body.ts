/** Reads dependencies and the parent from an issue's body, in the ways that people write them. */
import MarkdownIt from "markdown-it";
import { oneLine } from "../../text/bound.ts";
import { isIssueNumber, type Link, linkTo } from "../names.ts";

export interface Relations {
  dependencies: Link[];
  /** What it says it waits for, where that names no issue. */
  prose?: string;
  parent?: Link;
}

/** A line as it is shown, without emphasis, code or what is struck out. */
interface Line {
  text: string;
  /** The name of the heading or bold field that it opens with. `text` is what follows. */
  title?: string;
  listed: boolean;
}

type Token = ReturnType<typeof markdown.parse>[number];

const markdown = new MarkdownIt({ html: true });

const REFERENCE = String.raw`(?<![\w/&])(?:([\w.-]{1,39}\/[\w.-]{1,100})?#|GH-)(\d+)\b`;
/** `#8 (the schema), #9 and #10`. */
const RUN = String.raw`(?:(?:issues?|PRs?) )?${REFERENCE}(?:(?: ?\([^()]*\))?(?:[\s,;&+/]|and\b|issue\b|PR\b)+${REFERENCE})*`;
const WAITS = "blocked by|blocked on|depends on|depends upon|dependent on";
const IN_A_SENTENCE = new RegExp(
  String.raw`(?<!(?:\bnot|n['’]t|\bno longer|\bnever|#\d+(?: is)?) )\b(?:${WAITS}|requires):? ?(${RUN})`,
  "gi",
);
const PART_OF = new RegExp(String.raw`(?<!\bnot )\bpart of:? ?(${RUN})`, "i");
/** Prose under these means that something is waited for. Under the others it is as likely to name a library. */
const FIRM_TITLE = new RegExp(`^(${WAITS}|blockers?|dependenc(y|ies))$`, "i");
const LOOSE_TITLE = /^(requires|prerequisites?)$/i;
const PARENT_TITLE = /^parent( prd| issue)?$/i;
const PLAIN_FIELD = /^([a-z][a-z ]{2,20}):\s*(.*)$/i;
const NOTHING = /^\W*((none|nothing|n\/a|not blocked|no (response|blockers?|dependenc\w+))\b|(no\W*)?$)/i;
const OTHER_RELATION =
  /\b((?:un)?blocks|blocking|relate[ds](?: to)?|(?:not|no longer) blocked by|part of|see also)\W*(?:[\w.-]+\/[\w.-]+)?#\d.*/i;
const WORTH_READING = /block|depend|require|prerequisite|parent|part of/i;

const titleOf = (text: string): string => text.replace(/\(.*\)|[^\p{L}\s]/gu, "").trim();

function linesOfInline(children: Token[], listed: boolean, shorten: (text: string) => string): Line[] {
  let line: Line = { text: "", listed };
  const lines = [line];
  let [struck, opensBold] = [false, false];
  for (const token of children) {
    const href = token.type === "link_open" ? shorten(String(token.attrGet("href"))) : "";
    if (token.type.endsWith("break")) lines.push((line = { text: "", listed: false }));
    else if (token.tag === "s") struck = token.nesting > 0;
    else if (struck) continue;
    else if (token.type === "text") line.text += token.content;
    else if (token.type === "code_inline") line.text += token.content.replaceAll("#", "");
    else if (/^\S*#\d+$/.test(href) && !href.includes(":")) line.text += `${href} `;
    else if (token.type === "strong_open") opensBold = !line.text.trim() && line.title === undefined;
    else if (token.type === "strong_close" && opensBold && !/#\d/.test(shorten(line.text))) {
      [line.title, line.text] = [titleOf(line.text), ""];
    }
  }
  return lines.map((each) => ({
    ...each,
    text: shorten(each.text)
      .replace(/\s+/g, " ")
      .replace(/^ ?(\[[ x]\]|:)? ?/i, "")
      .trim(),
  }));
}

function linesOf(body: string, shorten: (text: string) => string): Line[] {
  const lines: Line[] = [];
  let [quoted, listed, heading] = [0, 0, false];
  for (const token of markdown.parse(body, {})) {
    if (token.tag === "blockquote") quoted += token.nesting;
    if (token.tag === "li") listed += token.nesting;
    if (token.type.startsWith("heading_")) heading = token.nesting > 0;
    if (quoted > 0) continue;
    // What follows an HTML comment on its line is shown, though Markdown counts it as HTML.
    const inline =
      token.type === "html_block"
        ? markdown.parseInline(token.content.replace(/<!--[\s\S]*?(-->|$)/g, ""), {})[0]
        : token;
    for (const line of linesOfInline(inline?.children ?? [], listed > 0, shorten)) {
      const whole = `${line.title ?? ""} ${line.text}`;
      const [, field = "", rest = ""] = PLAIN_FIELD.exec(line.text) ?? [];
      if ([FIRM_TITLE, LOOSE_TITLE, PARENT_TITLE].some((title) => title.test(field))) {
        lines.push({ ...line, title: field, text: rest });
      } else if (heading) {
        lines.push({
          title: titleOf(whole.split(/\S*#\d/)[0] ?? ""),
          text: /\S*#\d.*/.exec(whole)?.[0] ?? "",
          listed: false,
        });
      } else if (line.text || line.title !== undefined) {
        lines.push(line);
      }
    }
  }
  return lines;
}

/** The lines that belong to the title at `start`. Where its own line has the answer, only a list goes on from it. */
function sectionAt(lines: Line[], start: number): Line[] {
  const [first, ...later] = lines.slice(start);
  if (!first) return [];
  const isItem = ({ text, listed }: Line): boolean => (listed && !first.listed) || /^\S*#\d/.test(text);
  const end = later.findIndex(
    (line) => (line.title !== undefined && !(line.listed && !first.listed)) || (first.text !== "" && !isItem(line)),
  );
  return [first, ...later.slice(0, end < 0 ? undefined : end)];
}

/** `home` is the repository that the issue is in, and `url` its address. */
export function readRelations(body: string, { name: home, url }: { name: string; url: string }): Relations {
  if (!WORTH_READING.test(body)) return { dependencies: [] };
  const { host } = new URL(url);
  const shorten = (text: string): string =>
    text.replace(
      /https?:\/\/(?:www\.)?([^/\s]+)\/([\w.-]+\/[\w.-]+)\/(?:issues|pull)\/(\d+)[\w/#?=-]*/gi,
      (whole, at: string, repo: string, number: string) => (at.toLowerCase() === host ? `${repo}#${number}` : whole),
    );
  const linksIn = (text = ""): Link[] =>
    [...text.matchAll(new RegExp(REFERENCE, "gi"))]
      .map(([, repo, number]) => linkTo(repo, Number(number), home))
      .filter(({ number }) => isIssueNumber(number));

  const relations: Relations = { dependencies: [] };
  const lines = linesOf(body, shorten);
  const dismissed = new Set<Line>();
  for (const [index, line] of lines.entries()) {
    const { title = "", text } = line;
    if (PARENT_TITLE.test(title)) relations.parent ??= sectionAt(lines, index).flatMap((each) => linksIn(each.text))[0];
    if (FIRM_TITLE.test(title) || LOOSE_TITLE.test(title)) {
      const section = sectionAt(lines, index).filter((each) => each.text);
      if (NOTHING.test(section[0]?.text ?? "")) {
        if (section[0]) dismissed.add(section[0]);
      } else {
        const texts = section.map((each) =>
          (each === line ? text : `${each.title ?? ""} ${each.text}`).replace(OTHER_RELATION, ""),
        );
        const links = texts.flatMap((each) => linksIn(each.replace(/(?<=#\d+) ?\([^()]*\)/g, "")));
        relations.dependencies.push(...links);
        const prose = texts.find((each) => !NOTHING.test(each));
        if (prose && links.length === 0 && FIRM_TITLE.test(title)) relations.prose ??= oneLine(prose, 120);
      }
    }
    if (dismissed.has(line)) continue;
    const sentence = `${title} ${text}`;
    for (const [, run = ""] of sentence.matchAll(IN_A_SENTENCE))
      relations.dependencies.push(...linksIn(run.replace(/\(.*?\)/g, "")));
    relations.parent ??= linksIn(PART_OF.exec(sentence)?.[1])[0];
  }
  return relations;
}
