import type { Clock } from "../clock.ts";
import type { Emit } from "../events.ts";
import type { Policy } from "../model/policy.ts";
import type { Agent, Claims, ProgressStore, Repository, Source, Workspace } from "../model/ports.ts";
import type { Prompts } from "../model/prompt.ts";
import type { Budget } from "./budget.ts";
import type { CircuitBreaker } from "./circuit-breaker.ts";
import type { MergeQueue } from "./land/merge-queue.ts";
import type { Observer } from "./observe/observer.ts";
import type { RunMemory } from "./run-memory.ts";
import type { CallWatcher } from "./schedule/call-watcher.ts";

/** The ports that a run is given. */
export interface RunPorts {
  source: Source;
  claims: Claims;
  store: ProgressStore;
  repository: Repository;
  workspace: Workspace;
  agent: Agent;
  prompts: Prompts;
  policy: Policy;
  clock: Clock;
  emit: Emit;
}

/** Every port side by side, with the state that the run's tasks share. Each step picks the ones that it uses. */
export interface Engine extends Omit<RunPorts, "source">, Source {
  observer: Observer;
  memory: RunMemory;
  budget: Budget;
  callWatcher: CallWatcher;
  mergeQueue: MergeQueue;
  breaker: CircuitBreaker;
  watch: boolean;
}
