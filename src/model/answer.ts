/** Reads an agent's final message. A signal counts only as its last line, and never in a quotation or code. */

import { oneLine } from "../text/bound.ts";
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

const SUBJECT = /^[*_]{0,2}Subject:[*_]{0,2}[ \t]*(\S.*)$/im;

/** Splits off the line with which an agent names its commit. */
export const readSubject = (text: string): { subject?: string; body: string } => ({
  subject: SUBJECT.exec(text)?.[1]?.trim(),
  body: text.replace(SUBJECT, "").trim(),
});

/** In characters. A caveat is one line of a summary. */
const CAVEAT_LIMIT = 500;
const MOST_UNVERIFIED = 5;

const CODE_BLOCK = /^ {0,3}(`{3,}|~{3,})[^]*?(?:^ {0,3}\1|$(?![^]))/gm;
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

/** What an agent says it could not verify: under the label that the modes ask for, or in a sentence of its own. */
export function readUnverified(text: string): Caveat[] {
  const prose = text.replace(CODE_BLOCK, "").replaceAll("\r", "");
  const labelled = [...prose.matchAll(UNVERIFIED_LABEL)].flatMap(([all, rest = ""]) => {
    const [sameLine = "", ...items] = rest.split(/\n+ *[-*] /);
    // A list after the label is its content only if the label has none, and is no item of that list itself.
    return sameLine.trim() || /^ *[-*] /.test(all) ? [sameLine] : items;
  });
  return [...labelled, ...(prose.replace(UNVERIFIED_LABEL, "").match(UNVERIFIED_SENTENCE) ?? [])]
    .map((line) => oneLine(line, CAVEAT_LIMIT))
    .filter((line) => !/^(|none|nothing|n\/a|-)\.?$/i.test(line))
    .slice(0, MOST_UNVERIFIED)
    .map((line) => ({ kind: "unverified", text: line }));
}
