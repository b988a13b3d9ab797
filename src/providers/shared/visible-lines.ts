/** An issue's body as the lines that a reader sees: without code blocks, quotations, comments or what is struck out. */
import MarkdownIt from "markdown-it";

export interface VisibleLine {
  /** The words of the heading or bold field that the line opens with. */
  title?: string;
  /** The rest, with each address of an issue shortened to `owner/name#1`. */
  text: string;
  /** It starts an item of a list. */
  listed: boolean;
}

const markdown = new MarkdownIt({ html: true });
type Token = ReturnType<typeof markdown.parse>[number];

const ADDRESS = /https?:\/\/(?:www\.)?([^/\s]+)\/([\w.-]+\/[\w.-]+)\/(?:issues|pull)\/(\d+)[\w/#?=-]*/gi;
const COMMENT = /<!--[\s\S]*?(-->|$)/g;
const NUMBERED = /#\d/;

const shorten = (text: string, host: string): string =>
  text.replace(ADDRESS, (whole, at: string, repo: string, number: string) =>
    at.toLowerCase() === host ? `${repo}#${number}` : whole,
  );

const wordsOf = (text: string): string => text.replace(/\(.*\)|[^\p{L}\s]/gu, "").trim();

/** Without a checkbox, or the colon of a field. */
const tidy = (text: string): string =>
  text
    .replace(/\s+/g, " ")
    .replace(/^ ?(\[[ x]\]|:)/i, "")
    .trim();

function splitInline(tokens: Token[], listed: boolean, host: string): VisibleLine[] {
  let line: VisibleLine = { text: "", listed };
  const lines = [line];
  let opensBold = false;
  /** The token that ends a stretch which is not read. */
  let skipTo: string | undefined;
  for (const token of tokens) {
    if (skipTo) {
      if (token.type === skipTo) skipTo = undefined;
      continue;
    }
    switch (token.type) {
      case "text":
        line.text += shorten(token.content, host);
        break;
      case "code_inline":
        line.text += token.content.replaceAll("#", "");
        break;
      case "softbreak":
      case "hardbreak":
        lines.push((line = { text: "", listed: false }));
        break;
      case "s_open":
        skipTo = "s_close";
        break;
      case "link_open": {
        const address = String(token.attrGet("href"));
        const short = shorten(address, host);
        if (short !== address) [line.text, skipTo] = [line.text + short, "link_close"];
        break;
      }
      case "strong_open":
        opensBold = line.title === undefined && !line.text.trim();
        break;
      case "strong_close":
        if (opensBold && !NUMBERED.test(line.text)) [line.title, line.text] = [wordsOf(line.text), ""];
    }
  }
  return lines.map((each) => ({ ...each, text: tidy(each.text) }));
}

/** A heading can name issues itself: `## Blocked by #4`. */
function asHeading({ title = "", text }: VisibleLine): VisibleLine {
  const words = `${title} ${text}`.split(" ");
  const at = words.findIndex((word) => NUMBERED.test(word));
  const rest = at < 0 ? [] : words.splice(at);
  return { title: wordsOf(words.join(" ")), text: rest.join(" "), listed: false };
}

/** `host` is that of the issue's own GitHub. */
export function visibleLines(body: string, host: string): VisibleLine[] {
  const lines: VisibleLine[] = [];
  const depth = { blockquote: 0, li: 0, heading: 0 };
  for (const token of markdown.parse(body, {})) {
    if (token.tag === "blockquote" || token.tag === "li") depth[token.tag] += token.nesting;
    if (token.type.startsWith("heading_")) depth.heading += token.nesting;
    // What follows an HTML comment on its line is shown, though Markdown counts it as HTML.
    const [inline] =
      token.type === "html_block" ? markdown.parseInline(token.content.replace(COMMENT, ""), {}) : [token];
    if (depth.blockquote > 0 || !inline?.children) continue;
    const split = splitInline(inline.children, depth.li > 0, host);
    lines.push(...(depth.heading > 0 ? split.map(asHeading) : split));
  }
  return lines.filter(({ title, text }) => title !== undefined || text);
}
