import type { Change, Check } from "../../model/task.ts";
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
