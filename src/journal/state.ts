/** What is known of a run at one moment. */
import * as z from "zod";
import { Caveat, type JournalEntryOf, TargetView, TaskView } from "../events.ts";
import { Cost, noCost } from "./cost.ts";

const TaskState = z.object({
  view: TaskView,
  cost: Cost,
  /** Milliseconds spent in finished steps. */
  busy: z.number(),
  fixRounds: z.number(),
  /** The task was already done when the run first saw it, so it is not this run's work. */
  doneBefore: z.boolean(),
  /** The task's commit on the target. */
  landed: z.string().optional(),
  /** `begun` while the task is landing, and `made` once the forge has merged it. */
  merge: z.enum(["begun", "made"]).optional(),
  /** The details of the task's current escalation: a question whole, and a failure in short. */
  escalation: z.string().optional(),
  caveats: z.array(Caveat).optional(),
});
export type TaskState = z.infer<typeof TaskState>;

/** A merge that the run took back. */
const Revert = z.object({ task: z.string(), why: z.string(), url: z.string().optional(), restored: z.boolean() });

const Totals = z.object({
  startedAt: z.number(),
  about: z.object({ project: z.string(), scope: z.string(), target: z.string(), lanes: z.number() }).optional(),
  cost: Cost,
  /** The merges that the run made into the target, including those that revert another. */
  merges: z.number(),
  revertMerges: z.number().default(0),
  /** How many tasks this run finished and then dropped from its state, to save memory. */
  forgotten: z.number(),
  target: TargetView.optional(),
  reverts: z.array(Revert).optional(),
  proposal: z.object({ branch: z.string(), url: z.string() }).optional(),
  /** The latest caveats about the target itself, such as a flaky test. */
  targetCaveats: z.array(Caveat).optional(),
  /** What the sandbox has refused, as entries for `sandbox_allow.hosts`. */
  refusedHosts: z.array(z.string()).optional(),
  /** The latest warnings that belong to no task. */
  warnings: z.array(z.string()).optional(),
});

/** Opens each later part of a long journal, so that the earlier parts can be removed. */
export const Checkpoint = z.object({
  type: z.literal("checkpoint"),
  /** The first release did not count merges. */
  totals: Totals.partial({ merges: true }),
  tasks: z.array(TaskState),
});
export type Checkpoint = z.infer<typeof Checkpoint> & { version: 1; at: number };

export interface StepRecord {
  task: string;
  step: string;
  why: string;
  lane?: number;
  from: number;
  to?: number;
  /** The latest thing that happened in the step. */
  doing?: string;
}

export interface OpenCall {
  task: string;
  mode: string;
  from: number;
  agents: string[];
  cost: Cost;
}

export interface RunState {
  totals: z.infer<typeof Totals>;
  /** The time of the latest entry. */
  at: number;
  tasks: Map<string, TaskState>;
  running: StepRecord[];
  finished: StepRecord[];
  /** The calls that have not ended, by number. */
  calls: Map<number, OpenCall>;
  pauses: Map<string, { until: number; why: string }>;
  ended?: JournalEntryOf<"run-ended">;
}

export const emptyState = (at: number): RunState => ({
  totals: { startedAt: at, cost: noCost, merges: 0, revertMerges: 0, forgotten: 0 },
  at,
  tasks: new Map(),
  running: [],
  finished: [],
  calls: new Map(),
  pauses: new Map(),
});

export const checkpointOf = ({ at, totals, tasks }: RunState): Checkpoint => ({
  version: 1,
  at,
  type: "checkpoint",
  totals,
  tasks: [...tasks.values()],
});
