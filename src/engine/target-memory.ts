import { BUSY_TARGET_PAUSE, MAX_LANDING_GATES } from "../model/policy.ts";
import type { Outcome } from "../model/ports/workspace.ts";
import type { Commit } from "../model/task.ts";
import type { RedGate, RevertOrder, TargetGate } from "./route/target/health.ts";
import type { Rerun } from "./route/target/streaks.ts";

const RERUNS_KEPT = 200;

interface GateRecord {
  head: Commit;
  startedAt: number;
  red?: RedGate;
}

/** What this run has found out about its target, and no other run needs to know. */
export class TargetMemory {
  /** The revert that a person has asked for, until its change is open. */
  requested?: RevertOrder;
  #reruns: Rerun[] = [];
  /** The latest gates on the bare target, oldest first. */
  #gates: GateRecord[] = [];

  get lastGate(): Readonly<GateRecord> | undefined {
    return this.#gates.at(-1);
  }

  get hasFailedGate(): boolean {
    return this.#gates.some(({ red }) => red);
  }

  get reruns(): readonly Rerun[] {
    return this.#reruns;
  }

  recordReruns(reruns: readonly Rerun[]): void {
    this.#reruns = [...this.#reruns, ...reruns].slice(-RERUNS_KEPT);
  }

  recordGate(head: Commit, startedAt: number, outcome: Outcome): void {
    const red: RedGate | undefined = outcome.passed
      ? undefined
      : { state: "failed", output: outcome.output, excused: [], passedOver: [] };
    this.#gates = [...this.#gates, { head, startedAt, red }].slice(-MAX_LANDING_GATES);
  }

  /** The gate on a head whose tree is not among those that have passed. */
  gateOn(head: Commit, now: number): TargetGate {
    const last = this.lastGate;
    if (!last) return { state: "due" };
    if (!last.red) return last.head === head ? { state: "passed" } : { state: "unknown", lastRunAt: last.startedAt };
    // A red target that moves during every gate would otherwise be gated for ever.
    const failures = this.#gates.filter(({ red, startedAt }) => red && now - startedAt < BUSY_TARGET_PAUSE);
    const stands = failures.length === MAX_LANDING_GATES || this.#gates.some((gate) => gate.red && gate.head === head);
    return stands ? last.red : { state: "due" };
  }

  /** The task may call an agent on the red target, and the others `among` which it was chosen may not. */
  chooseCure(key: string, among: readonly string[], now: number): void {
    const red = this.lastGate?.red;
    if (!red) return;
    red.candidate = { key, since: now };
    red.passedOver = [...new Set([...red.passedOver, key, ...among])];
  }

  excuse(key: string): void {
    const red = this.lastGate?.red;
    if (red) red.excused = [...red.excused, key];
  }
}
