import type { Findings } from "../route/step.ts";
import type { Note } from "../../model/task.ts";
import type { StepContext } from "./context.ts";
import { type EditPorts, editFiles } from "./edit-files.ts";
import { explainChecks } from "./failed-checks.ts";

export async function fix(
  context: StepContext<EditPorts | "backlog" | "ci">,
  mode: "fix" | "fix-bot",
  { notes, checks, gate }: Findings,
): Promise<void> {
  const { backlog, emit } = context.ports;
  const requests = notes.filter(({ kind }) => kind === "request").map(describeNote);
  for (const text of requests) emit({ type: "finding", task: context.task.key, source: "maintainer", text });
  const findings = [...notes.map(describeNote), ...(await explainChecks(context, checks))];
  if (gate !== undefined) findings.push(`With ${context.task.target.name} merged in, the gate failed:\n${gate}`);
  // CI and the gate saw the change together with the target, so the agent must too. And saved work that failed the gate
  // may hold a target that has been mended since.
  const withTarget =
    checks.length > 0 || gate !== undefined || context.progress.history.at(-1)?.failure?.cause === "gate";
  const answers = notes.map(({ id }) => id);
  await editFiles(context, { mode, brief: await backlog.brief(context.task), withTarget, findings, answers });
}

const describeNote = (note: Note): string =>
  `${note.kind === "request" ? `From the maintainer ${note.author}` : "From the review"}:\n${note.text}`;
