import { checkNames } from "../route/checks.ts";
import type { Findings } from "../route/step.ts";
import type { CheckFailure } from "../../model/ports/source.ts";
import type { Note } from "../../model/task.ts";
import type { StepContext } from "./context.ts";
import { type EditPorts, editFiles } from "./edit-files.ts";

export async function fix(
  context: StepContext<EditPorts | "backlog" | "ci">,
  mode: "fix" | "fix-bot",
  { notes, checks, gate }: Findings,
): Promise<void> {
  const { backlog, ci, emit } = context.ports;
  const task = context.task.key;
  const failures = ((await ci?.explain(checks)) ?? []).map(describeFailure);
  const requests = notes.filter(({ kind }) => kind === "request").map(describeNote);
  for (const text of requests) emit({ type: "finding", task, source: "maintainer", text });
  for (const text of failures) emit({ type: "finding", task, source: "ci", text });
  const findings = [...notes.map(describeNote), ...failures];
  if (gate !== undefined) findings.push(`With ${context.task.target.name} merged in, the gate failed:\n${gate}`);
  // CI and the gate saw the change together with the target, so the agent must too. And saved work that failed the gate
  // may hold a target that has been mended since.
  const withTarget =
    checks.length > 0 || gate !== undefined || context.progress.history.at(-1)?.failure?.cause === "gate";
  const answers = notes.map(({ id }) => id);
  await editFiles(context, { mode, brief: await backlog.brief(context.task), withTarget, findings, answers });
}

export function describeFailure({ checks, text }: CheckFailure): string {
  if (text === undefined) return `These CI checks failed too, and their logs are left out: ${checkNames(checks)}.`;
  if (checks.length === 1) return `The CI check "${checkNames(checks)}" failed:\n${text}`;
  return `These CI checks failed in the same way: ${checkNames(checks)}.\n${text}`;
}

const describeNote = (note: Note): string =>
  `${note.kind === "request" ? `From the maintainer ${note.author}` : "From the review"}:\n${note.text}`;
