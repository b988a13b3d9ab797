import { shortCommit } from "../../text/units.ts";
import type { Change } from "../../model/task.ts";
import type { StepContext } from "./context.ts";
import { isSettledDoubt } from "../../model/evidence.ts";
import { caveatsOn } from "../route/caveats.ts";
import { gateChange } from "./evidence.ts";
import { adoptRewrite } from "./adopt-rewrite.ts";
import { wasPushed } from "./publish.ts";
import { recordBasis } from "./starting-point.ts";
import { type CommitPorts, mergeSubject, sign } from "./finalize-commit.ts";

/** Merges the target into a change. The merge is clean, so an approval carries over, with the doubts that it settled. */
export async function updateBranch(
  context: StepContext<CommitPorts | "forge" | "policy">,
  { head, notes, basis }: Change,
): Promise<void> {
  const { ports, task } = context;
  const { tree } = await ports.repository.merge(task.target.head, head);
  const commit = await sign(context, { tree, parents: [head, task.target.head] }, mergeSubject(task));
  const outcome = await gateChange(context, commit);
  if (!outcome.passed)
    return context.update({
      failedGate: { head, output: outcome.output, target: task.target.head, at: ports.clock.now() },
    });
  if (outcome.rewritten) return adoptRewrite(context, head, outcome.rewritten);
  await recordBasis(context);
  const pushed = await context.write(() => ports.forge.push(task, commit));
  if (!(await wasPushed(context, pushed))) return;
  // These changes got here without an approval, and a later run that does ask for one must not find any.
  if (basis?.reversal || ports.policy.review === "none") return;
  const text = `This is the approved ${shortCommit(head)} with ${task.target.name} merged in cleanly.`;
  const caveats = caveatsOn(notes).filter(isSettledDoubt);
  const verdict = { commit, approved: true, revision: task.revision, sawEvidence: true, caveats, text, bot: false };
  await context.update({
    unsent: { kind: "verdict", id: context.newId("verdict"), ...verdict },
  });
}
