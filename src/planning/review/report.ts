/** What the owner of a feature is shown, and what of it speaks against a merge. */
import type { Outcome } from "../../loop/ports.ts";
import { oneLine } from "../../text/bound.ts";
import { count, shortCommit } from "../../text/units.ts";
import type { Candidate } from "../ports.ts";
import type { Line } from "../screen.ts";

export interface Evidence {
  /** `git diff --stat`. */
  size: string;
  conflicts: string[];
  /** On the merged files. Missing where there are conflicts, or nothing to run. */
  gate?: Outcome;
}

export interface Opinion {
  approved: boolean;
  text: string;
}

const TASK_MARKS = { done: "done", open: "OPEN", held: "HELD", dropped: "dropped" };

const section = (title: string, ...texts: string[]): Line[] => [
  { text: "" },
  { text: title, format: "bold" },
  ...texts.map((text) => ({ text, margin: "  " })),
];

export function factsOf({ name, title, tasks, head, base, checks }: Candidate, { size, gate }: Evidence): Line[] {
  const taskLines = tasks.map((task) => `${TASK_MARKS[task.state].padEnd(8)}${task.id} ${oneLine(task.title, 200)}`);
  const gateLine = gate && `${(gate.passed ? "passed" : "FAILED").padEnd(8)}build and test, on the merged files`;
  const checkLines = [
    gateLine ?? [],
    checks.map((check) => `${check.state.padEnd(7)} ${oneLine(check.name, 200)}`),
  ].flat();
  return [
    { text: oneLine(title, 200), format: "bold" },
    { text: `${name} at ${shortCommit(head)}, into ${base.name} at ${shortCommit(base.head)}` },
    ...section("Tasks", taskLines.join("\n") || "No PRD was found for it."),
    ...section("Change", size),
    ...section("Checks", checkLines.join("\n") || "None has run."),
    ...(gate?.passed === false ? section("Why the gate failed", gate.output) : []),
  ];
}

export const opinionLines = ({ approved, text }: Opinion): Line[] =>
  section(`The agent's review: ${approved ? "approved" : "changes requested"}`, text);

export function concernsOf({ tasks, checks }: Candidate, { gate }: Evidence, { approved }: Opinion): string[] {
  const unfinished = tasks.filter(({ state }) => state === "open" || state === "held");
  const unpassed = checks.filter(({ state }) => state !== "passed");
  return [
    unfinished.length > 0 && `${count(unfinished.length, "task")} not done`,
    gate?.passed === false && "the gate fails",
    unpassed.length > 0 && `${count(unpassed.length, "check")} not passed`,
    !gate && checks.length === 0 && "no test has run",
    !approved && "the review asks for changes",
  ].filter((concern) => concern !== false);
}
