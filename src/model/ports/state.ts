/** What outlasts a run: claims, saved progress and the money spent. */
import type { Progress } from "../progress.ts";
import type { Commit } from "../task.ts";

export interface Lease {
  /** Aborted with `LeaseLost` once another runner has the claim. */
  readonly lost: AbortSignal;
  /** Throws `LeaseLost` unless the claim is still this runner's. It is free while the lease is fresh. */
  confirm(): Promise<void>;
  /** Never throws: a claim that cannot be released expires. */
  release(): Promise<void>;
  /** Ends the lease now, and tells the others with this runner's next push, within seconds, or on `release`. */
  releaseSoon(): void;
}

export type Claimed = { kind: "held"; lease: Lease } | { kind: "taken"; by: string };

export interface Claims {
  /** A task's progress travels with its claim: read it again after this. */
  task(key: string): Promise<Claimed>;
  /** The right to merge into a branch. */
  target(branch: string): Promise<Claimed>;
  /** Releases what dead runners left. The death of another machine's runner shows only in a later sweep. */
  sweep(): Promise<{ othersHold: boolean }>;
}

export interface ProgressStore {
  /** `noProgress` where there is none. */
  load(key: string): Promise<Progress>;
  /** The keys that have any. */
  keys(): Promise<string[]>;
  /** Also points the local branch `ralph/<key>` at the work. */
  save(key: string, progress: Progress): Promise<void>;
  /** Keeps work that the task has no more use for on a branch of its own, and returns that branch's name. */
  shelve(key: string, commit: Commit): Promise<string>;
  /** Forgets a finished task, and deletes the local branch if nobody has added to it. */
  remove(key: string): Promise<void>;
}

/** What has been spent of `--max-cost`. It outlasts a run that is cut off. */
export interface Spending {
  /** Dollars that the same command had spent when it was cut off. */
  readonly before: number;
  /** Saves the total before it returns. */
  record(dollars: number): void;
}
