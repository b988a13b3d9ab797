/** Keeps a change's evidence and caveats in the task's progress, until a note puts them on the change. */
import { flakyCaveat } from "../../evidence/flaky.ts";
import { gate } from "../../evidence/gate.ts";
import { gatherEvidence } from "../../evidence/gather.ts";
import { describeEvidence } from "../../evidence/report.ts";
import { type Caveat, type Evidence, newCaveats } from "../../model/evidence.ts";
import type { GateRun } from "../../model/ports/workspace.ts";
import { authorsIn } from "../../model/progress.ts";
import { type Commit, type Note, openChange } from "../../model/task.ts";
import { caveatsOn } from "../route/caveats.ts";
import type { StepContext, WorktreePorts } from "./context.ts";

/** Caveats are stored in hidden markers, whose size is bounded. */
const MOST_CAVEATS = 20;

/** The evidence on a commit, which is gathered unless the task's progress has it. */
export async function evidenceOn(context: StepContext<WorktreePorts | "policy">, commit: Commit): Promise<Evidence> {
  if (context.progress.evidence?.commit === commit) return context.progress.evidence;
  const { evidence, flaky } = await gatherEvidence(context, commit, context.ports.policy.gate);
  if (flaky) await addCaveats(context, [flakyCaveat("The old tests", commit, flaky)]);
  await context.update({ evidence });
  const text = describeEvidence(evidence, { authors: authorsIn(context.progress.history) });
  context.ports.emit({ type: "evidence", task: context.task.key, commit, text });
  return evidence;
}

/** Runs the gate on a commit of the task's own, for which a flaky pass is a caveat. */
export async function gateChange(
  context: StepContext<WorktreePorts>,
  commit: Commit,
  targets?: Commit[],
): Promise<GateRun> {
  const run = await gate(context, commit, targets);
  if (run.flaky) await addCaveats(context, [flakyCaveat("The gate", commit, run.flaky)]);
  return run;
}

export async function addCaveats(context: StepContext, caveats: readonly Caveat[]): Promise<void> {
  const [notes, pending] = [openChange(context.task)?.notes ?? [], context.progress.caveats ?? []];
  const added = newCaveats(caveats, [...caveatsOn(notes), ...pending]);
  if (added.length === 0) return;
  await context.update({ caveats: [...pending, ...added].slice(-MOST_CAVEATS) });
  announceCaveats(context, notes);
}

/** Emits all the caveats that stand, given the change's notes. */
export function announceCaveats({ ports, task, progress }: StepContext, notes: readonly Note[]): void {
  const caveats = newCaveats([...caveatsOn(notes), ...(progress.caveats ?? [])]);
  // An empty list is emitted only to clear caveats that were shown before.
  const hadAny = notes.some((note) => note.caveats?.length);
  if (caveats.length > 0 || hadAny) ports.emit({ type: "caveats", task: task.key, caveats });
}
