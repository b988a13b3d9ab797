/** Lays out a page of help. */
import type { Paint } from "../ui/terminal/style.ts";

export type Row = [string, string];

const WIDTH = 100;

/** One paragraph, whose lines after the first are indented. */
export function wrap(text: string, indent = 0): string {
  const line = new RegExp(`\\S.{0,${WIDTH - indent - 1}}(?=\\s|$)|\\S+`, "g");
  return (
    text
      .replace(/\s+/g, " ")
      .trim()
      .match(line)
      ?.join(`\n${" ".repeat(indent)}`) ?? ""
  );
}

export function table(rows: Row[]): string {
  const indent = Math.max(...rows.map(([name]) => name.length)) + 4;
  return rows.map(([name, about]) => `  ${name}`.padEnd(indent) + wrap(about, indent)).join("\n");
}

export function page(introduction: string, sections: Row[], paint: Paint): string {
  const shown = sections.filter(([, body]) => body).map(([title, body]) => `${paint("bold", title)}\n${body}`);
  return `${[introduction, ...shown].join("\n\n")}\n`;
}
