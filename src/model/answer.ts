/** Reads an agent's final message. A signal counts only as its last line, and never in a quotation or code. */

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
