import type { CheckFailure } from "../../model/ports/source.ts";
import type { Change, Check } from "../../model/task.ts";
import { checkNames } from "../route/checks.ts";
import type { StepContext } from "./context.ts";

/** Gives failed checks a second chance, which is cheaper than asking an agent to mend a flake. */
export async function rerunChecks(
  context: StepContext<"ci">,
  { head }: Change,
  failed: readonly Check[],
): Promise<void> {
  const { ci, clock } = context.ports;
  const started = await context.write(async () => ci?.rerun(failed));
  await context.update({ rerun: { head, replaced: started ? failed.map(({ id }) => id) : [], at: clock.now() } });
}

/** Why the checks failed, as findings for the agent. Each is emitted too. */
export async function explainChecks({ ports, task }: StepContext<"ci">, failed: readonly Check[]): Promise<string[]> {
  const failures = ((await ports.ci?.explain(failed)) ?? []).map(describeFailure);
  for (const text of failures) ports.emit({ type: "finding", task: task.key, source: "ci", text });
  return failures;
}

function describeFailure({ checks, text }: CheckFailure): string {
  if (text === undefined) return `These CI checks failed too, and their logs are left out: ${checkNames(checks)}.`;
  if (checks.length === 1) return `The CI check "${checkNames(checks)}" failed:\n${text}`;
  return `These CI checks failed in the same way: ${checkNames(checks)}.\n${text}`;
}
