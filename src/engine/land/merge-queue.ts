import pLimit, { type LimitFunction } from "p-limit";
import type { Commit } from "../../model/task.ts";
import type { MergeLock } from "./merge-lock.ts";

/** A merge's position in the queue. */
export interface QueueEntry {
  /** The commit that the target will be at if all ahead land. Undefined where the target is to be taken as it is. */
  predictedBase: Promise<Commit | undefined>;
  /** Others are in the queue ahead. */
  mustWait: boolean;
  /** Resolves once all ahead have left. */
  atFront: Promise<void>;
  /** Tells the entries behind this one what to build on. */
  predict(commit: Commit): void;
  /** `mergedOnto` is the target's head just before the merge. Undefined if the entry did not land. */
  leave(mergedOnto: Commit | undefined): void;
}

/** Predictions that build on each other. */
interface Chain {
  last?: Promise<Commit | undefined>;
  /** The heads of the target that the chain's merges have replaced. */
  replaced: Set<Commit>;
}

/**
 * Merges land one at a time, but are gated side by side, each on top of those ahead of it. When one does not land,
 * those behind it join the queue again, and the first of them starts from the real target.
 */
export class MergeQueue {
  /** Bounds the gates that run outside the lanes. */
  readonly limitGates: LimitFunction;
  #length = 0;
  #lastLeft: Promise<void> = Promise.resolve();
  #chain: Chain = { replaced: new Set() };

  constructor(
    readonly lock: MergeLock,
    parallelGates: number,
  ) {
    this.limitGates = pLimit(parallelGates);
  }

  get isEmpty(): boolean {
    return this.#length === 0;
  }

  /**
   * `target` is the target's head as the caller last saw it. The caller must `leave`, whatever happens, and the lock is
   * released when the last entry does.
   */
  join(target: Commit): QueueEntry {
    // A caller that has not yet seen the last merge still builds on it, or its gate and all behind it would be wasted.
    if (this.isEmpty && !this.#chain.replaced.has(target)) this.#chain = { replaced: new Set() };
    const [chain, atFront] = [this.#chain, this.#lastLeft];
    const predictedBase = chain.last ?? Promise.resolve(undefined);
    let predict: (commit: Commit | undefined) => void;
    let markLeft: () => void;
    chain.last = new Promise((resolve) => (predict = resolve));
    const left = new Promise<void>((resolve) => (markLeft = resolve));
    // An entry that leaves early must not let those behind it overtake those ahead.
    this.#lastLeft = atFront.then(() => left);
    return {
      predictedBase,
      mustWait: this.#length++ > 0,
      atFront,
      predict: (commit) => predict(commit),
      leave: (mergedOnto) => {
        predict(undefined);
        if (mergedOnto) chain.replaced.add(mergedOnto);
        else if (this.#chain === chain) this.#chain = { replaced: new Set() };
        if (--this.#length === 0) this.lock.release();
        markLeft();
      },
    };
  }
}
