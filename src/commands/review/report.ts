/** What the owner of a feature is shown. */
import type { GateRun } from "../../model/ports/workspace.ts";
import { oneLine } from "../../text/bound.ts";
import { shortCommit } from "../../text/units.ts";
import type { FinishedFeature } from "../../model/prd.ts";
import type { OutputLine } from "../../planning/output.ts";

export interface FeatureFacts {
  /** `git diff --stat`. */
  size: string;
  conflicts: string[];
  /** The gate's run on the merged files. Missing where there are conflicts, or nothing to run. */
  gate?: GateRun;
  /** The merged files that the gate rewrote. */
  rewritten: string[];
}

export interface Opinion {
  approved: boolean;
  text: string;
}

const TASK_MARKS = { done: "done", open: "OPEN", held: "HELD", dropped: "dropped" };

export const section = (title: string, ...texts: string[]): OutputLine[] => [
  { text: title, format: "bold" },
  ...texts.map((text) => ({ text, margin: "  " })),
  { text: "" },
];

export function factLines(
  { name, url, title, tasks, head, base, checks }: FinishedFeature,
  { size, gate, rewritten }: FeatureFacts,
): OutputLine[] {
  const taskLines = tasks.map((task) => `${TASK_MARKS[task.state].padEnd(8)}${task.id} ${oneLine(task.title, 200)}`);
  const gateLine = gate && `${(gate.passed ? "passed" : "FAILED").padEnd(8)}build and test, on the merged files`;
  const checkLines = [
    gateLine ?? [],
    checks.map((check) => `${check.state.padEnd(7)} ${oneLine(check.name, 200)}`),
  ].flat();
  return [
    { text: oneLine(title, 200), format: "bold" },
    { text: `${name} at ${shortCommit(head)}, into ${base.name} at ${shortCommit(base.head)}` },
    ...(url ? [{ text: url }] : []),
    { text: "" },
    ...section("Tasks", taskLines.join("\n") || "No PRD was found for it."),
    ...section("Change", size),
    ...section("Checks", checkLines.join("\n") || "None has run."),
    ...(gate?.passed === false ? section("Why the gate failed", gate.output) : []),
    ...(rewritten.length > 0 ? section("What the gate rewrote", oneLine(rewritten.join(", "), 1000)) : []),
  ];
}

export const opinionLines = ({ approved, text }: Opinion): OutputLine[] =>
  section(`The agent's review: ${approved ? "approved" : "changes requested"}`, text);
