import type { Clock } from "../clock.ts";
import type { Emit } from "../events.ts";
import type { Allowance } from "./budget.ts";
import type { Observer } from "./observer.ts";
import type { Policy } from "../model/policy.ts";
import type { Agent, Claims, ProgressStore, Repository, Source, Workspace } from "../model/ports.ts";
import type { Prompts } from "../model/prompt.ts";
import type { Train } from "./land/merge-queue.ts";
import type { Streak } from "./circuit-breaker.ts";

/** What a run is given. */
export interface Parts {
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

/** Those parts, with what the run's tasks share. */
export interface Engine extends Parts {
  observer: Observer;
  allowance: Allowance;
  train: Train;
  streak: Streak;
  watch: boolean;
}
