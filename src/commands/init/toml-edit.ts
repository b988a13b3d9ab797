/** Changes top-level keys of a TOML file, and leaves every other byte as it is. */
import { stringify } from "smol-toml";
import { type Statement, statementsOf, tryToml } from "../../config/toml.ts";

export type KeyChanges = Record<string, string | false>;

const literal = (value: string | false): string => stringify({ value }).replace("value = ", "").trimEnd();

/** The key as written with its `=`, and the comment after the value. */
function aroundValue(written: string): [string, string] {
  const before = /^[^=]*=[ \t]*/.exec(written)?.[0] ?? "";
  const comment = [...written.matchAll(/[ \t]*#/g)].find(({ index }) => tryToml(written.slice(0, index)));
  return [before, comment ? written.slice(comment.index) : (/\r?\n$/.exec(written)?.[0] ?? "")];
}

/** New keys go after the last top-level key, or else above the first heading and the comments before it. */
function placeForNewKeys(lines: string[], top: Statement[], heading?: Statement): number {
  const last = top.at(-1);
  if (last) return last.end;
  return heading ? lines.slice(0, heading.start).findLastIndex((line) => !/^\s*#/.test(line)) + 1 : lines.length;
}

function setKey(text: string, key: string, value: string | false): string {
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const statements = statementsOf(lines.map((line) => line.replace(/\r?\n$/, "")));
  const heading = statements.find((statement) => statement.heading);
  const top = statements.filter(({ start }) => !heading || start < heading.start);
  const existing = top.find(({ path }) => path[0] === key);
  if (existing) {
    const [before, after] = aroundValue(lines.slice(existing.start, existing.end).join(""));
    return lines.toSpliced(existing.start, existing.end - existing.start, before + literal(value) + after).join("");
  }
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const place = placeForNewKeys(lines, top, heading);
  const lineBreak = lines[place - 1]?.endsWith("\n") === false ? eol : "";
  return lines.toSpliced(place, 0, `${lineBreak}${key} = ${literal(value)}${eol}`).join("");
}

export function setKeys(text: string, changes: KeyChanges): string {
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  return bom + Object.entries(changes).reduce((rest, [key, value]) => setKey(rest, key, value), text.slice(bom.length));
}
