import type { Lease, Outcome } from "../../model/ports.ts";
import { unreported } from "../../model/progress.ts";
import type { Seat } from "./merge-queue.ts";
import type { Change, Commit, Task, Tree } from "../../model/task.ts";
import type { Turn } from "../steps/context.ts";
import { gate } from "../steps/gate.ts";

/** How often the target may move under a change that is about to merge. */
const MAX_TRIES = 6;
const PAUSE = 500;

type Trip = "landed" | "left" | "mispredicted";

interface Trial {
  tree: Tree;
  outcome: Outcome;
}

/** Gates the tree that would land, and merges if nothing has changed meanwhile. */
export async function land(turn: Turn, { head }: Change): Promise<void> {
  const ride = (task: Task): Promise<Trip> =>
    turn.engine.train.ride(
      (seat) => travel(turn, task, head, seat),
      (trip) => trip === "landed",
    );
  let task: Task | undefined = turn.task;
  while (task && (await ride(task)) === "mispredicted") task = await stillWanted(turn, head);
}

async function travel(turn: Turn, task: Task, head: Commit, seat: Seat): Promise<Trip> {
  if (seat.mustWait) turn.grip.leaveLane();
  const predicted = await seat.base;
  const base = predicted ?? task.target.head;
  const commit = await trialMerge(turn, base, head);
  seat.predict(commit ?? base);
  let trial = commit === undefined ? undefined : await gateAside(turn, commit);

  await seat.turn;
  const right = await takeMergeRight(turn);
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const now = await stillWanted(turn, head);
    if (!now) return "left";
    const { tree } = await turn.engine.repository.merge(now.target.head, head);
    if (tree !== trial?.tree && !(await turn.engine.workspace.hasPassed(tree))) {
      if (predicted) return "mispredicted";
      trial = await gateAside(turn, await commitMerge(turn, tree, now.target.head, head));
    } else if (tree === trial?.tree && !trial.outcome.passed) {
      await turn.update({ failedGate: { head, output: trial.outcome.output } });
      return "left";
    } else {
      const trip = await merge(turn, now, { head, tree }, right);
      if (trip) return trip;
      await turn.engine.clock.sleep(PAUSE * tries, turn.grip.signal);
    }
    task = now;
  }
  const why = `${task.target.name} kept moving while Ralph tried to merge.`;
  turn.engine.observer.park(task, { why, next: "Run Ralph again when it is quieter." });
  return "left";
}

/** The task as it is now, if routing would still land this head. */
async function stillWanted({ engine, task }: Turn, head: Commit): Promise<Task | undefined> {
  const reading = await engine.observer.read(task.key);
  return reading?.step.kind === "land" && reading.step.change.head === head ? reading.task : undefined;
}

async function trialMerge(turn: Turn, base: Commit, head: Commit): Promise<Commit | undefined> {
  const { repository } = turn.engine;
  if (await repository.contains(head, base)) return head;
  const { tree, conflicts } = await repository.merge(base, head);
  return conflicts.length === 0 ? commitMerge(turn, tree, base, head) : undefined;
}

const commitMerge = ({ engine, task }: Turn, tree: Tree, ...parents: Commit[]): Promise<Commit> =>
  engine.repository.commit({ tree, parents }, `Trial merge of ${task.name}`);

/** A landing that needs no gate keeps its lane, so that the next task starts from its result. */
async function gateAside(turn: Turn, commit: Commit): Promise<Trial> {
  const { repository, workspace, train } = turn.engine;
  const { tree } = await repository.read(commit);
  if (await workspace.hasPassed(tree)) return { tree, outcome: { passed: true } };
  turn.grip.leaveLane();
  return { tree, outcome: await train.gates(() => gate(turn, commit)) };
}

function takeMergeRight({ engine, task, grip }: Turn): Promise<Lease> {
  return engine.train.right.take(grip.signal, (holder) => {
    grip.leaveLane();
    engine.emit({ type: "notice", level: "info", task: task.key, text: `Waiting for ${holder} to finish merging.` });
  });
}

/** Undefined where something moved, and it is worth another look. */
async function merge(
  turn: Turn,
  task: Task,
  { head, tree }: { head: Commit; tree: Tree },
  right: Lease,
): Promise<Trip | undefined> {
  const { source, observer } = turn.engine;
  const { history, attempts } = turn.progress;
  await turn.update({ landing: tree });
  await right.confirm();
  const landing = { head, tree, target: task.target.head, history: unreported(history) };
  const merged = await turn.write(() => source.forge.merge(task, landing));
  if (merged.kind === "moved") return undefined;
  if (merged.kind === "refused") observer.park(task, merged);
  // A change that comes back from the queue is routed here again.
  if (merged.kind === "queued") await turn.update({ attempts: { ...attempts, land: (attempts.land ?? 0) + 1 } });
  return merged.kind === "merged" ? "landed" : "left";
}
