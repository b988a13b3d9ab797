import { shortCommit } from "../../text/units.ts";
import type { Change } from "../../model/task.ts";
import type { Turn } from "./context.ts";
import { gate } from "./gate.ts";
import { push } from "./publish.ts";
import { mergeSubject, sign } from "./finalize-commit.ts";

/** Merges the target into an approved change. The merge is clean, so the verdict carries over to it. */
export async function update(turn: Turn, { head }: Change): Promise<void> {
  const { engine, task } = turn;
  const { tree } = await engine.repository.merge(task.target.head, head);
  const commit = await sign(turn, { tree, parents: [head, task.target.head] }, mergeSubject(task));
  const outcome = await gate(turn, commit);
  if (!outcome.passed) return turn.update({ failedGate: { head, output: outcome.output } });
  if (!(await push(turn, commit))) return;
  const text = `This is the approved ${shortCommit(head)} with ${task.target.name} merged in cleanly.`;
  await turn.update({
    unsent: { kind: "verdict", id: turn.newId("verdict"), commit, approved: true, text, bot: false },
  });
}
