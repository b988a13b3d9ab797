/** The one path to a merge: for a task's change, for a feature's sync with its base, and for `ralph review`. */
import type { Landing, Merged } from "../../model/ports/source.ts";
import type { GateRun } from "../../model/ports/workspace.ts";
import type { Commit, Tree } from "../../model/task.ts";
import type { Engine } from "../engine.ts";
import type { QueueEntry } from "./merge-queue.ts";

/** How often the forge may answer that something has moved, and the pause after the first time. */
const MAX_TRIES = 6;
const PAUSE = 500;

/** The target as it was just read, with the way to merge into it in that state. */
export interface Confirmed {
  target: Commit;
  merge(landing: Omit<Landing, "history">): Promise<Merged>;
}

/** A commit that routing has decided to merge. */
export interface PendingMerge {
  name: string;
  head: Commit;
  /** The target's head when routing decided. */
  target: Commit;
  /** Observes and routes again. Undefined unless routing would still land `head`. */
  confirm(): Promise<Confirmed | undefined>;
  /** Missing where `confirm` lets only one tree through, and that tree needs no gate. */
  gate?: {
    hasPassed(tree: Tree): Promise<boolean>;
    run(commit: Commit): Promise<GateRun>;
    /** Asked before each gate on top of the real target. False once the target has outrun too many of them. */
    mayRun(): boolean;
  };
  signal: AbortSignal;
  /** Called before any wait, with the runner that holds the merge lock if that is what is waited for. */
  onWait(holder?: string): void;
}

/** `withdrawn`: routing no longer lands it, or the gate may not run again. `moved`: the forge kept saying so. */
export type LandResult =
  | Merged
  | { kind: "withdrawn" }
  | { kind: "gate-failed"; output: string }
  | { kind: "gate-rewrote"; target: Commit; rewritten: Tree };

/** `onto` is the target's head just before a merge. */
type QueueResult = (LandResult & { onto?: Commit }) | { kind: "mispredicted"; target: Commit };

type LandPorts = Pick<Engine, "repository" | "mergeQueue" | "clock">;

/** Gates the tree that would land, takes the merge lock, looks once more, and merges if nothing has changed. */
export async function land(ports: LandPorts, pending: PendingMerge): Promise<LandResult> {
  for (let { target } = pending; ;) {
    const entry = ports.mergeQueue.join(target);
    let result: QueueResult | undefined;
    try {
      result = await landFromQueue(ports, { ...pending, target }, entry);
    } finally {
      entry.leave(result?.kind === "merged" ? result.onto : undefined);
    }
    if (result.kind !== "mispredicted") return result;
    target = result.target;
  }
}

async function landFromQueue(ports: LandPorts, pending: PendingMerge, entry: QueueEntry): Promise<QueueResult> {
  const { repository, mergeQueue, clock } = ports;
  const { head, gate, signal } = pending;
  const runs = new Map<Tree, GateRun | undefined>();
  const lacksGate = async (tree: Tree): Promise<boolean> => gate !== undefined && !(await gate.hasPassed(tree));
  async function runGate(tree: Tree, commit: Commit): Promise<void> {
    pending.onWait();
    runs.set(tree, await mergeQueue.limitGates(async () => gate?.run(commit)));
  }

  if (entry.mustWait) pending.onWait();
  const predicted = await entry.predictedBase;
  const base = predicted ?? pending.target;
  const { tree: expected, conflicts } = await repository.merge(base, head);
  const trial = conflicts.length === 0 ? await trialCommit(ports, pending, base) : undefined;
  entry.predict(trial ?? base);
  if (trial && (await lacksGate(expected))) {
    if (!predicted && !gate?.mayRun()) return { kind: "withdrawn" };
    await runGate(expected, trial);
  }

  await entry.atFront;
  const lease = await mergeQueue.lock.take(signal, (holder) => pending.onWait(holder));
  for (let tries = 0; tries < MAX_TRIES;) {
    const confirmed = await pending.confirm();
    if (!confirmed) return { kind: "withdrawn" };
    const { target } = confirmed;
    const { tree } = await repository.merge(target, head);
    const run = runs.get(tree);
    if (run?.passed === false) return { kind: "gate-failed", output: run.output };
    if (run?.rewritten) return { kind: "gate-rewrote", target, rewritten: run.rewritten };
    if (await lacksGate(tree)) {
      if (predicted) return { kind: "mispredicted", target };
      if (!gate?.mayRun()) return { kind: "withdrawn" };
      await runGate(tree, await trialCommit(ports, pending, target));
      continue;
    }
    await lease.confirm();
    const merged = await confirmed.merge({ head, target, tree });
    if (merged.kind !== "moved") return { ...merged, onto: target };
    await clock.sleep(PAUSE * tries++, signal);
  }
  return { kind: "moved" };
}

/** A commit, on no branch, of the files as the merge would leave them. */
async function trialCommit({ repository }: LandPorts, { name, head }: PendingMerge, base: Commit): Promise<Commit> {
  if (await repository.contains(head, base)) return head;
  const { tree } = await repository.merge(base, head);
  return repository.commit({ tree, parents: [base, head] }, `Trial merge of ${name}`);
}
