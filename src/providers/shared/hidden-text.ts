/** Removes the parts of an issue that GitHub does not show, since a maintainer who admits it has not seen them. */
import MarkdownIt from "markdown-it";
import { withLineFeeds } from "../../text/parse.ts";

const markdown = new MarkdownIt({ html: true });

/** Unicode tag characters are invisible to people, and a model reads them as letters. */
const TAG_CHARACTERS = /[\u{E0000}-\u{E007F}]/gu;
/** A link's definition is not shown. One that is just an address is kept, since the link needs it. */
const PLAIN_DEFINITION = /^\[[\w-]{1,20}\]: https?:\/\/\S+$/;
const LEAVES = ["fence", "code_block", "html_block", "hr", "paragraph_open", "heading_open", "table_open"];

export const withoutTagCharacters = (text: string): string => text.replace(TAG_CHARACTERS, "");

/** Removes HTML comments from a paragraph. Those in inline code and unclosed ones are visible, and stay. */
function withoutInlineComments(text: string): string {
  const code = markdown.parseInline(text, {})[0]?.children?.filter(({ type }) => type === "code_inline") ?? [];
  return text.replace(/<!--[\s\S]*?-->/g, (comment) =>
    code.some(({ content }) => content.includes(comment)) ? comment : "",
  );
}

/** The body without HTML comments, link definitions that hold words, and invisible characters. */
export function asShown(body: string): string {
  const text = withLineFeeds(withoutTagCharacters(body));
  const lines = text.split("\n");
  const shown: string[] = [];
  let next = 0;
  const between = (end?: number): string[] =>
    lines.slice(next, end).filter((line) => !line.trim() || PLAIN_DEFINITION.test(line));
  for (const { type, map } of markdown.parse(text, {})) {
    if (!map || !LEAVES.includes(type)) continue;
    const block = lines.slice(...map).join("\n");
    shown.push(...between(map[0]));
    next = map[1];
    if (type === "html_block") {
      const [before = "", ...unclosed] = block.replace(/<!--[\s\S]*?-->/g, "").split("<!--");
      shown.push(before);
      if (unclosed.length > 0) return shown.join("\n");
    } else {
      shown.push(type === "fence" || type === "code_block" ? block : withoutInlineComments(block));
    }
  }
  return [...shown, ...between()].join("\n");
}
