import pLimit, { type LimitFunction } from "p-limit";
import type { Commit } from "../../model/task.ts";
import type { MergeRight } from "./merge-lock.ts";

/** A change's place in the line for the target. */
export interface Seat {
  /** The commit that the target will be if all ahead land. Undefined for one who is to start from the target as it is. */
  base: Promise<Commit | undefined>;
  /** Others are still in the line ahead. */
  mustWait: boolean;
  /** Resolves once all ahead have left. */
  turn: Promise<void>;
  /** Tells those behind what to build on. */
  predict(commit: Commit | undefined): void;
}

/**
 * Changes land one at a time, but are gated side by side, each on top of those ahead of it. When one does not land as
 * predicted, those behind it board again, and the first of them starts from the real target.
 */
export class Train {
  readonly right: MergeRight;
  /** Bounds the gates that run outside the lanes. */
  readonly gates: LimitFunction;
  #riders = 0;
  #lastLeft: Promise<void> = Promise.resolve();
  /** The predictions that build on each other, by the last of them. */
  #chain: { tip?: Promise<Commit | undefined> } = {};

  constructor(right: MergeRight, width: number) {
    this.right = right;
    this.gates = pLimit(width);
  }

  async ride<T>(journey: (seat: Seat) => Promise<T>, landed: (result: T) => boolean): Promise<T> {
    const [chain, turn] = [this.#chain, this.#lastLeft];
    const base = chain.tip ?? Promise.resolve(undefined);
    let predict: Seat["predict"] = () => {};
    chain.tip = new Promise((resolve) => (predict = resolve));
    const trip = journey({ base, mustWait: this.#riders++ > 0, turn, predict });

    const left = trip
      .then(landed, () => false)
      .then((asPredicted) => {
        predict(undefined);
        if (--this.#riders === 0) this.right.release();
        if (this.#riders === 0 || (!asPredicted && this.#chain === chain)) this.#chain = {};
      });
    // One who leaves early must not let those behind overtake those ahead.
    this.#lastLeft = turn.then(() => left);
    await left;
    return trip;
  }
}
