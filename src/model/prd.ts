/** PRDs as planning sees them, and the ports through which it reads and files them. Each provider implements these. */
import * as z from "zod";
import type { Merged } from "./ports/source.ts";
import type { Check, Commit, Tree } from "./task.ts";

export const PlannedTask = z.object({
  /** `#12` or `T-002` once it is filed. Until then, whatever its draft calls it. */
  id: z.string(),
  title: z.string(),
  /** Markdown, with the acceptance criteria. */
  body: z.string(),
  dependsOn: z.array(z.string()),
  urgent: z.boolean(),
  /** `held` waits for a person. */
  state: z.enum(["open", "held", "done", "dropped"]),
});
export type PlannedTask = z.infer<typeof PlannedTask>;

export const isUnfinished = ({ state }: PlannedTask): boolean => state === "open" || state === "held";

/** A feature with its tasks. An issue that belongs to no feature is one with no slug and no tasks. */
export const Prd = z.object({
  /** `#12` or `PRD-0001`. Empty until it is filed. */
  id: z.string(),
  /** The name that `--label` takes. */
  slug: z.string(),
  title: z.string(),
  body: z.string(),
  /** The slugs of the PRDs that must be finished first. */
  after: z.array(z.string()),
  done: z.boolean(),
  tasks: z.array(PlannedTask),
});
export type Prd = z.infer<typeof Prd>;

/** A PRD as it is to be, and as it was if it is filed already. Each new task comes after those that it depends on. */
export const PrdChange = z.object({ old: Prd.optional(), prd: Prd });
export type PrdChange = z.infer<typeof PrdChange>;

/** Parsing puts the fields in the schema's order, so equal tasks give equal text. */
const serialize = (task: PlannedTask): string => JSON.stringify(PlannedTask.parse(task));

/** The tasks that a change adds or alters. */
export const touchedTasks = ({ old, prd }: PrdChange): { old?: PlannedTask; task: PlannedTask }[] =>
  prd.tasks
    .map((task) => ({ old: old?.tasks.find(({ id }) => id === task.id), task }))
    .filter((pair) => !pair.old || serialize(pair.old) !== serialize(pair.task));

export interface FoundPrd {
  prd: Prd;
  /** The id of the task that was named, if one was. */
  task?: string;
  /** Maintainers' comments on the PRD or the task that was named. */
  comments: string[];
}

export interface Tracker {
  /** Every filed PRD. Tasks that are closed may be left out. */
  list(): Promise<Prd[]>;
  /** The whole PRD that a slug or an id names, or that holds the task that it names. Throws if there is none. */
  find(name: string): Promise<FoundPrd>;
  /** Names each part of the change that this backlog cannot store, or would read back as something else. */
  objections(change: PrdChange): string[];
  /**
   * Writes just what differs, and returns a line for each thing written. No new task can start before all of them are
   * filed and linked. After a failure, the same call writes only what is missing.
   */
  save(change: PrdChange): Promise<string[]>;
}

/** A feature's branch at one moment, with its commits readable in the repository. */
export interface FinishedFeature {
  /** `feat/search`. */
  name: string;
  url?: string;
  title: string;
  /** The PRD. */
  body: string;
  tasks: PlannedTask[];
  head: Commit;
  base: { name: string; head: Commit };
  checks: Check[];
  /** The forge's reasons against a merge, as sentences. */
  objections: string[];
  /** Merges `head` into `base.head`, which gives `tree`. `moved` if either branch is elsewhere by now. */
  merge(tree: Tree): Promise<Merged>;
}

export interface Features {
  /** The labels of the features that wait to be merged. */
  waiting(): Promise<string[]>;
  read(label: string): Promise<FinishedFeature>;
}
