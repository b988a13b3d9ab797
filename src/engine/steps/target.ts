/** The steps on the target itself. None of them needs a claim or a lane. */
import { gate } from "../../evidence/gate.ts";
import type { Commit } from "../../model/task.ts";
import type { Result } from "../route/target/streaks.ts";
import type { ActiveTargetStep } from "../route/target/target.ts";
import type { Ports, WorktreePorts } from "./context.ts";

type TargetPorts = Ports<WorktreePorts | "target" | "memory" | "ci" | "observer">;

/** The key that events about the target carry in place of a task's. */
const KEY = "target";

export async function performOnTarget(ports: TargetPorts, step: ActiveTargetStep, signal: AbortSignal): Promise<void> {
  switch (step.kind) {
    case "gate":
      return gateTarget(ports, step, signal);
    case "rerun":
      return rerun(ports, step.results);
    case "choose-cure":
      return ports.memory.target.chooseCure(step.key, step.among, ports.clock.now());
  }
}

/** Two runners may both ask for this. CI starts one re-run, and tells the other that it is under way. */
async function rerun({ ci, memory, observer, clock }: TargetPorts, results: readonly Result[]): Promise<void> {
  const started = (await ci?.rerun(results.map(({ check }) => ({ ...check, state: "failed" })))) ?? false;
  const at = clock.now();
  memory.target.recordReruns(
    results.map(({ at: { commit }, check: { name, id } }) => ({ commit, name, id, at, started })),
  );
  await observer.target.checks.refresh();
}

async function gateTarget(
  ports: TargetPorts,
  { head, why }: { head: Commit; why: string },
  signal: AbortSignal,
): Promise<void> {
  const { memory, clock, emit } = ports;
  const startedAt = clock.now();
  emit({ type: "step-started", task: KEY, step: "gate", why });
  try {
    const task = { key: KEY, target: { name: ports.target, head } };
    memory.target.recordGate(head, startedAt, await gate({ ports, task, lock: { signal } }, head));
  } finally {
    emit({ type: "step-ended", task: KEY, step: "gate" });
  }
}
