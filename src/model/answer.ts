/** Reads an agent's final message. A signal counts only as its last line, and never in a quotation or code. */

import { oneLine } from "../text/bound.ts";
import { CODE_BLOCK, outsideCode } from "../text/code-blocks.ts";
import type { Caveat } from "./evidence.ts";

export interface AgentReport {
  signal?: "complete" | "continue" | "blocked";
  /** The message without the signal. */
  text: string;
}

export const COMPLETE = "COMPLETE";

function lastTag(message: string, tag: string): { value?: string; text: string } {
  const lines = message.trimEnd().split(/\r?\n/);
  const above = lines.slice(0, -1);
  const inCode = above.filter((line) => /^ {0,3}(```|~~~)/.test(line)).length % 2 === 1;
  const value = new RegExp(`^ {0,3}<${tag}>(.*)</${tag}>$`).exec(lines.at(-1) ?? "")?.[1]?.trim();
  return value === undefined || inCode ? { text: message.trim() } : { value, text: above.join("\n").trim() };
}

export function readReport(message: string, promise = COMPLETE): AgentReport {
  const { value, text } = lastTag(message, "promise");
  if (value === promise) return { signal: "complete", text };
  if (value === "CONTINUE") return { signal: "continue", text };
  return value === "BLOCKED" ? { signal: "blocked", text } : { text };
}

export function readVerdict(message: string): { approved: boolean; text: string } | undefined {
  const { value, text } = lastTag(message, "verdict");
  return value === "APPROVED" || value === "REQUEST_CHANGES" ? { approved: value === "APPROVED", text } : undefined;
}

/** In characters. A caveat is one line of a summary. */
const CAVEAT_LIMIT = 500;
const MOST_OF_A_KIND = 5;

const SETTLED = /^ {0,3}<settled>\s*([\w-]+)\s*:((?:(?!<\/?settled>)[^])*)<\/settled>[ \t\r]*$/gm;

/** Splits off a reviewer's reasons for approving in spite of a doubt, by the name of the doubt's check. */
export function readSettled(text: string): { reasons: Map<string, string>; body: string } {
  const lines = [...text.replace(CODE_BLOCK, "").matchAll(SETTLED)];
  return {
    reasons: new Map(lines.map(([, name = "", why = ""]) => [name.toLowerCase(), oneLine(why, CAVEAT_LIMIT)])),
    body: lines.reduce((rest, [line]) => rest.replace(line, ""), text).trim(),
  };
}

const UNVERIFIED_LABEL =
  /^[ #*_-]*(?:not verified|unverified|could not verify)[*_]*(?::|$)[*_]*(.*(?:\n+ *[-*] (?![*_]*not verified).*)*)/gim;
const UNVERIFIED_SENTENCE =
  /(?<=^|^[-*] |[.!?] )(?:(?:(?![.!?] )[^>\n])*\b(?:I|we) |)(?:could not|couldn['’]t|cannot|can['’]t|(?:was|were|am) (?:unable|not able) to) (?:verify|test|confirm|check|run)\b.*?(?:[.!?](?= )|$)/gim;

/** The statements under each `label`, and the sentences that match `sentence`, outside code. */
function statements(text: string, label: RegExp, sentence: RegExp): string[] {
  const prose = text.replace(CODE_BLOCK, "").replaceAll("\r", "");
  const labelled = [...prose.matchAll(label)].flatMap(([all, rest = ""]) => {
    const [sameLine = "", ...items] = rest.split(/\n+ *[-*] /);
    // A list after the label is its content only if the label has none, and is no item of that list itself.
    return sameLine.trim() || /^ *[-*] /.test(all) ? [sameLine] : items;
  });
  return [...labelled, ...(prose.replace(label, "").match(sentence) ?? [])]
    .map((line) => oneLine(line, CAVEAT_LIMIT))
    .filter((line) => !/^(|none|nothing|n\/a|-)\.?$/i.test(line))
    .slice(0, MOST_OF_A_KIND);
}

/** What an agent says it could not verify: under the label that the modes ask for, or in a sentence of its own. */
export const readUnverified = (text: string): Caveat[] =>
  statements(text, UNVERIFIED_LABEL, UNVERIFIED_SENTENCE).map((line) => ({ kind: "unverified", text: line }));

const NOTICED_NAME = String.raw`(?:(?:also )?noticed(?:,? (?:and|but|not) [a-z ]+)?|left alone|out of scope)[*_]*(?::|$)[*_]*`;
/** The label with a list below it, or with the rest of its paragraph or list item. */
const NOTICED_LABEL = new RegExp(
  String.raw`^[ #*_-]*${NOTICED_NAME}((?: *\n+ *[-*] .*(?:\n +\S.*)*)+|.*(?:\n(?![-*<#]|[A-Z][\w -]*:).+)*)`,
  "gim",
);
const NOTICED_SENTENCE =
  /(?<=^|[.!?] )I (?:also )?noticed\b.*\b(?:left (?:\w+ ){1,3}?(?:alone|untouched|unchanged|as (?:it )?is)|out of scope|(?:did not|didn['’]t) (?:touch|change|fix))\b.*?(?:[.!?](?= )|$)/gim;

/** What an agent says it noticed and left alone. */
export const readNoticed = (text: string): Caveat[] =>
  statements(text, NOTICED_LABEL, NOTICED_SENTENCE).map((line) => ({ kind: "noticed", text: line }));

export const withoutNoticed = (text: string): string =>
  outsideCode(text.replaceAll("\r", ""), (prose) =>
    prose
      .replace(NOTICED_LABEL, "")
      .replace(NOTICED_SENTENCE, "")
      .replace(/\n{3,}/g, "\n\n"),
  ).trim();

/** The parts of an author's final message. None holds what the agent noticed and left alone. */
export interface AuthorMessage {
  subject?: string;
  title?: string;
  /** The report on this call. */
  body: string;
  /** An account of the whole change, in place of any earlier one. */
  commitBody?: string;
  /** The pull request's description. */
  description?: string;
}

const SUBJECT = /^[*_]{0,2}Subject:[*_]{0,2}[ \t]*(\S.*)$/im;
/** It counts only at the top or under the subject, since a report may well quote some other title. */
const TITLE = /(?:^|(?:^|\n)[*_]{0,2}Subject:.*\n)\s*[*_]{0,2}Title:[*_]{0,2}[ \t]*(\S.*)/i;
/** Only the setting `signoff` certifies a commit. */
const SIGN_OFF = /^Signed-off-by:.*\n?/gim;
const BLOCK = /^ {0,3}<(commit-body|description)>([^]*?)<\/\1>[ \t]*$/gm;

/** The message without the lines that name a commit or a pull request. */
export const withoutHeader = (message: string): string => message.replace(TITLE, "\n").replace(SUBJECT, "").trim();

const unquoted = (line: string | undefined): string | undefined => line?.trim().replace(/^`([^`]+)`$/, "$1");

export function readAuthorMessage(message: string): AuthorMessage {
  const blocks = new Map<string, string>();
  const code = [...message.matchAll(CODE_BLOCK)];
  const outside = message.replace(BLOCK, (block, name: string, content: string, at: number) => {
    if (code.some(({ 0: { length }, index }) => index < at && at < index + length)) return block;
    blocks.set(name, withoutNoticed(content).replace(SIGN_OFF, "").trim());
    return "";
  });
  return {
    subject: unquoted(SUBJECT.exec(outside)?.[1]),
    title: unquoted(TITLE.exec(outside)?.[1]),
    body: withoutNoticed(withoutHeader(outside).replace(SIGN_OFF, "")),
    commitBody: blocks.get("commit-body"),
    description: blocks.get("description"),
  };
}
