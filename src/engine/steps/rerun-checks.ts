import type { Change, Check } from "../../model/task.ts";
import type { Turn } from "./context.ts";

/** Gives failed checks a second chance, which is cheaper than asking an agent to mend a flake. */
export async function rerun(turn: Turn, { head }: Change, failed: readonly Check[]): Promise<void> {
  const { source, clock } = turn.engine;
  const started = await turn.write(async () => source.ci?.rerun(failed));
  await turn.update({ rerun: { head, replaced: started ? failed.map(({ id }) => id) : [], at: clock.now() } });
}
