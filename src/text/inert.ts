/** Keeps text from issues, agents and logs from acting where Ralph puts it. */
import { stripVTControlCharacters } from "node:util";

const CLOSING =
  /\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=[\s:*_`[(]*(?:(?:[\w.-]+\/[\w.-]+)?#\d|GH-\d|https?:\/\/\S+\/issues\/\d))/gi;
const MENTION = /(?<![\w/])@(?=[a-z\d])/gi;
const SKIP_CI = /\[((?:skip|no) (?:ci|actions)|(?:ci|actions) skip)\]|^(skip-checks):/gim;
const WORD_JOINER = "\u2060";

/** Without terminal escapes, other control characters and overrides of direction. Tabs and line feeds stay. */
export const printable = (text: string): string =>
  stripVTControlCharacters(text).replace(/(?![\t\n])\p{Cc}|[\u202a-\u202e\u2066-\u2069]/gu, "");

/** For a commit message or a title: it closes no issue, mentions nobody and does not switch CI off. */
export const inertText = (text: string): string =>
  printable(text).replace(CLOSING, "$1 issue").replace(MENTION, `@${WORD_JOINER}`).replace(SKIP_CI, "($1$2)");

/**
 * For a comment or a description: nor can it form a marker, HTML or an image. An invisible character does that without
 * changing how code reads, which an entity would.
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
