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

/** Disarms the `<promise>` tag, which scripts search output for. */
export const withoutPromiseTags = (text: string): string => printable(text).replace(/<(\/?promise)>/gi, "‹$1›");

/** Makes untrusted text safe as part of one line. */
export const inline = (text: string, limit = 500): string => oneLine(withoutPromiseTags(text), limit);

/** Like `inline`, for each text that is given. */
export const inlineEach = (...texts: (string | false | undefined)[]): string[] =>
  texts.flatMap((text) => (text ? inline(text) : []));

const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/**
 * Like `inline`, for a name or a title. Unicode's isolate marks give a right-to-left one its own direction, and keep it
 * from drawing in the numbers beside it. They are invisible, so they must not end up in a command that people copy.
 */
export function isolated(text: string, limit?: number): string {
  const line = inline(text, limit);
  return RIGHT_TO_LEFT.test(line) ? `\u2068${line}\u2069` : line;
}

/** Puts each line of untrusted text behind a margin, so that it cannot be mistaken for Ralph's own output. */
export const block = (text: string, margin: string): string[] =>
  printable(text)
    .trimEnd()
    .split(/[\n\u2028\u2029]/)
    .map((line) => `${margin}${line}`.trimEnd());

/** An agent's question, whole, however long it is. */
export const questionLines = (question: string | undefined): string[] =>
  question ? block(withoutPromiseTags(question), "│ ") : [];
