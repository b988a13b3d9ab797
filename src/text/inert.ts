/** Escapes text from issues, agents and logs, so that it has no effect on a terminal, on GitHub or on CI. */
import { stripVTControlCharacters } from "node:util";

const CLOSING =
  /\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=[\s:*_`[(]*(?:(?:[\w.-]+\/[\w.-]+)?#\d|GH-\d|https?:\/\/\S+\/issues\/\d))/gi;
const MENTION = /(?<![\w/])@(?=[a-z\d])/gi;
const SKIP_CI = /\[((?:skip|no) (?:ci|actions)|(?:ci|actions) skip)\]|^(skip-checks):/gim;
const WORD_JOINER = "\u2060";

/** Removes terminal escapes, control characters and overrides of text direction. Tabs and line feeds stay. */
export const printable = (text: string): string =>
  stripVTControlCharacters(text).replace(/(?![\t\n])\p{Cc}|[\u202a-\u202e\u2066-\u2069]/gu, "");

/** Escapes a commit message or a title, so that it closes no issue, mentions nobody and does not switch CI off. */
export const inertText = (text: string): string =>
  printable(text).replace(CLOSING, "$1 issue").replace(MENTION, `@${WORD_JOINER}`).replace(SKIP_CI, "($1$2)");

/**
 * Like `inertText`, for a comment or a description: the result also forms no marker, HTML or image. It inserts an
 * invisible character, because an HTML entity would show literally inside code.
 */
export const inertMarkdown = (text: string): string =>
  inertText(text).replace(/<(?=[a-z!/?])|!(?=\[)/gi, `$&${WORD_JOINER}`);

/** Takes the invisible characters out again, for text that goes from a comment into a prompt. */
export const fromInertMarkdown = (text: string): string => text.replaceAll(WORD_JOINER, "");

/** A Markdown code block that the text cannot close. */
export function fenced(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}
