import type { Landing, Merged } from "../../model/ports/source.ts";
import { unreported } from "../../model/progress.ts";
import { isRevert } from "../../model/target.ts";
import type { Change, Task } from "../../model/task.ts";
import { land } from "../land/land.ts";
import { adoptRewrite } from "./adopt-rewrite.ts";
import type { StepContext, WorktreePorts } from "./context.ts";
import { gateChange } from "./evidence.ts";

type LandContext = StepContext<WorktreePorts | "forge" | "mergeQueue" | "observer" | "memory">;

/** Takes a task's change through the landing path, and records how that ended for routing to see. */
export async function landChange(context: LandContext, { head, basis }: Change): Promise<void> {
  const { ports, lock } = context;
  const { observer, memory, workspace, clock, emit } = ports;
  let { task } = context;
  const result = await land(ports, {
    name: task.name,
    head,
    target: task.target.head,
    async confirm() {
      const now = await observer.observe(task.key, { withTarget: true });
      if (now?.step.kind !== "land" || now.step.change.head !== head) return undefined;
      task = now.task;
      return { target: task.target.head, merge: (landing) => merge(context, task, landing) };
    },
    gate: {
      hasPassed: (tree) => workspace.hasPassed(tree),
      run: (commit) => gateChange(context, commit, [task.target.head]),
      mayRun: () => memory.allowLandingGate(task.key, head, clock.now()),
    },
    signal: lock.signal,
    // A landing that need not wait keeps its lane, so that the next task starts from its result.
    onWait(holder) {
      lock.leaveLane();
      if (holder)
        emit({ type: "notice", level: "info", task: task.key, text: `Waiting for ${holder} to finish merging.` });
    },
  });

  if (result.kind === "merged") {
    emit({
      type: "merged",
      task: task.key,
      commit: result.commit,
      target: task.target.name,
      isRevert: isRevert(basis),
    });
  }
  const { attempts } = context.progress;
  if (result.kind === "gate-failed")
    await context.update({ failedGate: { head, output: result.output, target: task.target.head, at: clock.now() } });
  // If the target has moved since this step began, routing sends the change here again, with the new target.
  if (result.kind === "gate-rewrote" && result.target === context.task.target.head) {
    await adoptRewrite(context, head, result.rewritten);
  }
  // A change that drops out of the forge's queue is routed here again, so each entry uses an attempt.
  if (result.kind === "queued") await context.update({ attempts: { ...attempts, land: (attempts.land ?? 0) + 1 } });
  if (result.kind === "refused") memory.park(task, result);
  if (result.kind === "moved") {
    const why = `Each time that Ralph asked for the merge, the change or ${task.target.name} had just moved.`;
    memory.park(task, { why, next: "Run Ralph again when it is quieter." });
  }
}

async function merge(context: LandContext, task: Task, landing: Omit<Landing, "history">): Promise<Merged> {
  await context.update({ landing: landing.tree });
  const history = unreported(context.progress.history);
  return context.write(() => context.ports.forge.merge(task, { ...landing, history }));
}
