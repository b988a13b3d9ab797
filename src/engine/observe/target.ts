import type { TargetView } from "../../events.ts";
import type { Workspace } from "../../model/ports/workspace.ts";
import type { Progress } from "../../model/progress.ts";
import type { Commit, Task } from "../../model/task.ts";
import type { RunPorts } from "../engine.ts";
import type { TargetGate, TargetHealth } from "../route/target/health.ts";
import { routeTarget, type TargetSituation, type TargetStep } from "../route/target/target.ts";
import type { TargetMemory } from "../target-memory.ts";
import { TargetChecks } from "./target-checks.ts";

export type ObserverPorts = Pick<RunPorts, "source" | "store" | "repository" | "policy" | "clock">;

/** Gathers the situation of the branch that changes merge into, and routes it. It writes nothing. */
export class TargetObserver {
  readonly checks: TargetChecks;
  /** Whether the head that was last observed fails the gate. It holds while a task tries to mend that head. */
  #failsGate = false;

  /** A command that runs no gate, such as `status`, has no `passes`, and routes as if the target had passed. */
  constructor(
    private readonly ports: ObserverPorts,
    private readonly memory: TargetMemory,
    private readonly passes?: Pick<Workspace, "hasPassed">,
  ) {
    this.checks = new TargetChecks(ports, memory);
  }

  route(tasks: TargetSituation["tasks"]): TargetStep {
    const { source } = this.ports;
    return routeTarget({ name: source.target, tasks, redGate: this.memory.lastGate?.red, checks: this.checks.health });
  }

  /** Undefined while there is nothing to tell: no check runs on the target, and it has not failed the gate. */
  view(step: TargetStep): TargetView | undefined {
    const { regressions, failingAlready } = this.checks.health;
    const shown = { name: this.ports.source.target, why: step.why, failingAlready };
    if (step.kind === "person" || step.kind === "halt") return { ...shown, state: "needs-person", next: step.next };
    if (step.kind === "gate" || step.kind === "choose-cure") return undefined;
    if (step.kind !== "done")
      return { ...shown, state: step.kind === "blocked" || regressions.length > 0 ? "red" : "pending" };
    if (this.#failsGate) return { ...shown, state: "red", why: `The gate fails on ${shown.name} itself.` };
    return this.checks.commits.length > 0 || this.memory.hasFailedGate ? { ...shown, state: "green" } : undefined;
  }

  /** The health of the target at the head that was read with this task. */
  async healthFor({ target: { head } }: Task): Promise<TargetHealth> {
    const { requested } = this.memory;
    return { ...this.checks.health, ...(requested && { order: requested }), gate: await this.#gateOn(head) };
  }

  async #gateOn(head: Commit): Promise<TargetGate> {
    const { source, repository, clock } = this.ports;
    if (!this.passes) return { state: "passed" };
    await source.forge.fetch([head]);
    const hasPassed = await this.passes.hasPassed((await repository.read(head)).tree);
    const gate: TargetGate = hasPassed ? { state: "passed" } : this.memory.gateOn(head, clock.now());
    this.#failsGate = gate.state === "failed";
    return gate;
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
