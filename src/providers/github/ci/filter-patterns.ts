/** The patterns of a workflow's branch and path filters. They differ from globs: `?` and `+` work as in a regex. */

/** A whole `**` folder, a wildcard, or one character (escaped, or a class) with an optional `?` or `+`. */
const TOKEN = /((?<=^|\/)\*\*\/|\*\*?)|(?:\\(.)|(\[[a-zA-Z\d-]+\])|(.))([?+]?)/gsu;
const WILDCARDS: Record<string, string> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*" };

function toRegExp(pattern: string): RegExp {
  const parts = [...pattern.matchAll(TOKEN)].map(([, wildcard = "", escaped, set, plain = "", repeat = ""]) => {
    const literal = (escaped ?? plain).replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
    return WILDCARDS[wildcard] ?? (set ?? literal) + repeat;
  });
  return new RegExp(`^${parts.join("")}$`, "su");
}

/** Tests a name against a list of patterns. The last one that matches decides, and a leading `!` makes it exclude. */
export function compileFilter(patterns: readonly string[]): (name: string) => boolean {
  const rules = patterns.map((text) => ({ includes: !text.startsWith("!"), regExp: toRegExp(text.replace(/^!/, "")) }));
  return (name) => rules.findLast(({ regExp }) => regExp.test(name))?.includes ?? false;
}
