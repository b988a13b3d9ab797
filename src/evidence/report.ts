/** Evidence in words, for the people who read a change and for its reviewer. */
import type { Evidence, TestCheck } from "../model/evidence.ts";
import { shortCommit } from "../text/units.ts";

const CHECK_TITLES: Record<TestCheck["name"], string> = { "old-tests": "Old tests", "new-tests": "New tests" };

/** Inline code that the text cannot close. */
const code = (text: string): string => `\`${text.replaceAll("`", "'").replace(/\s*\n\s*/g, "; ")}\``;

export const describeCheck = ({ name, result, summary }: TestCheck): string =>
  `${CHECK_TITLES[name]}${result === "doubt" ? " (a doubt)" : ""}: ${summary}`;

function describeGate({ commands, gated }: Evidence): string {
  if (commands.length === 0) return "Gate: There is no build or test command, so nothing was run.";
  const gate = commands.map(code).join(", then ");
  return `Gate: ${gate} ${gated ? "passed" : "has not passed on this commit yet, and must pass before the merge"}.`;
}

/** What was run on which commit, how each check came out, and who wrote and reviewed the change, as Markdown. */
export function describeEvidence(
  evidence: Evidence,
  { authors = [], reviewer }: { authors?: string[]; reviewer?: string } = {},
): string {
  const { commit, base, commands, checks } = evidence;
  const lines = [
    describeGate(evidence),
    ...checks.map(describeCheck),
    commands.length > 0 && checks.length === 0 && "Tests: There is no test command, so they could not be checked.",
    authors.length > 0 && `Written by ${authors.join(", ")}.`,
    reviewer && `Reviewed by ${reviewer}.`,
  ];
  const heading = `What Ralph ran on ${shortCommit(commit)}, which is based on ${shortCommit(base)}:`;
  return [heading, "", ...lines.flatMap((line) => (line ? `- ${line}` : []))].join("\n");
}
