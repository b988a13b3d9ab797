import type { Workspace } from "../../model/ports.ts";
import type { Progress } from "../../model/progress.ts";
import type { Task } from "../../model/task.ts";
import type { RunPorts } from "../engine.ts";
import type { TargetHealth } from "../route/target/health.ts";
import { routeTarget, type TargetSituation, type TargetStep } from "../route/target/target.ts";
import type { TargetMemory } from "../target-memory.ts";

export type ObserverPorts = Pick<RunPorts, "source" | "store" | "repository" | "policy" | "clock">;

/** Gathers the situation of the branch that changes merge into, and routes it. It writes nothing. */
export class TargetObserver {
  /** A command that runs no gate, such as `status`, has no `passes`, and routes as if the target had passed. */
  constructor(
    private readonly ports: ObserverPorts,
    private readonly memory: TargetMemory,
    private readonly passes?: Pick<Workspace, "hasPassed">,
  ) {}

  route(tasks: TargetSituation["tasks"]): TargetStep {
    const { source } = this.ports;
    return routeTarget({ name: source.target, tasks, redGate: this.memory.lastGate?.red });
  }

  /** The health of the target at the head that was read with this task. */
  async healthFor({ target: { head } }: Task): Promise<TargetHealth> {
    const { source, repository, clock } = this.ports;
    if (!this.passes) return { gate: { state: "passed" } };
    await source.forge.fetch([head]);
    const hasPassed = await this.passes.hasPassed((await repository.read(head)).tree);
    return { gate: hasPassed ? { state: "passed" } : this.memory.gateOn(head, clock.now()) };
  }

  /** Whether Ralph's merge gave another tree than the one that it gated, and the target has not passed the gate since. */
  async landedUngated({ change }: Task, { landing }: Progress): Promise<boolean> {
    const { source, repository } = this.ports;
    const landed = change?.landed;
    if (!this.passes || landing === undefined || landed === undefined) return false;
    await source.forge.fetch([landed]);
    if ((await repository.read(landed)).tree === landing) return false;
    const last = this.memory.lastGate;
    return !last || last.red !== undefined || !(await repository.contains(last.head, landed));
  }
}
