import { styleText } from "node:util";
import { oneLine } from "../../text/bound.ts";
import { printable } from "../../text/inert.ts";

export type TextStyle = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";
export type Paint = (format: TextStyle, text: string) => string;

export const noPaint: Paint = (_format, text) => text;

/** Colours a terminal, unless `NO_COLOR` or `TERM` says otherwise. */
export const paintFor = (stream: NodeJS.WriteStream, env: NodeJS.ProcessEnv): Paint =>
  stream.isTTY && stream.hasColors(env)
    ? (format, text) => styleText(format, text, { validateStream: false })
    : noPaint;

/** Makes untrusted text safe as part of one line. It disarms the `<promise>` tag, which scripts search output for. */
export const inline = (text: string, limit = 500): string =>
  oneLine(printable(text), limit).replace(/<(\/?promise)>/gi, "‹$1›");

/** Puts each line of untrusted text behind a margin, so that it cannot be mistaken for Ralph's own output. */
export const block = (text: string, margin: string): string[] =>
  printable(text)
    .trimEnd()
    .split(/[\n\u2028\u2029]/)
    .map((line) => `${margin}${line}`.trimEnd());
