import type { Clock } from "../clock.ts";
import type { Emit } from "../events.ts";
import type { Policy } from "../model/policy.ts";
import type { Agent } from "../model/ports/agent.ts";
import type { Repository } from "../model/ports/repository.ts";
import type { Source } from "../model/ports/source.ts";
import type { Claims, ProgressStore, Spending } from "../model/ports/state.ts";
import type { Workspace } from "../model/ports/workspace.ts";
import type { Prompts } from "../model/prompt.ts";
import { Budget, type RunLimits } from "./budget.ts";
import { CircuitBreaker } from "./circuit-breaker.ts";
import { MergeLock } from "./land/merge-lock.ts";
import { MergeQueue } from "./land/merge-queue.ts";
import { Observer } from "./observe/observer.ts";
import { RunMemory } from "./run-memory.ts";
import { CallWatcher } from "./schedule/call-watcher.ts";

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

export function openEngine(
  ports: RunPorts,
  { limits, watch, spending }: { limits: RunLimits; watch: boolean; spending?: Spending },
): Engine {
  const { source, policy } = ports;
  const memory = new RunMemory();
  return {
    ...ports,
    ...source,
    observer: new Observer(ports, memory, ports.workspace),
    memory,
    budget: new Budget(limits, spending),
    mergeQueue: new MergeQueue(new MergeLock(ports, source.target, policy.poll), policy.lanes),
    callWatcher: new CallWatcher(source.backlog, ports.clock, policy.poll),
    breaker: new CircuitBreaker(),
    watch,
  };
}
