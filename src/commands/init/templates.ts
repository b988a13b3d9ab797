import { readFileSync } from "node:fs";

export const template = (name: string): string =>
  readFileSync(new URL(`../../../templates/${name}`, import.meta.url), "utf8");

/** Puts each part in place of the line `#<name>`, at that line's indentation. An empty part leaves no gap. */
export const fill = (text: string, parts: Record<string, string[]>): string =>
  text
    .replace(/^( *)#<([\w-]+)>\n/gm, (_line, indent: string, name: string) =>
      (parts[name] ?? []).map((part) => `${part.trimEnd().replace(/^(?=.)/gm, indent)}\n`).join(""),
    )
    .replace(/\n{3,}/g, "\n\n");
