import { LeaseLost } from "../../errors.ts";
import type { Feature } from "../../model/ports/source.ts";
import { withSignals } from "../../signals.ts";
import type { Engine } from "../engine.ts";
import { observeFeatureBranch, type FeatureObservation } from "../observe/feature-branch.ts";
import type { IdleStep } from "../route/step.ts";
import { isActiveOnFeature, type FeatureBranchSituation } from "../route/feature-branch.ts";
import { StepContext } from "../steps/context.ts";
import { performOnFeature } from "../steps/feature.ts";

/** Enough for every attempt at a merge, on a branch that moves a few times meanwhile. */
const MAX_STEPS = 20;

/**
 * Observes, routes and acts on a feature's branch until it needs nothing more. It acts only under the merge lock, so
 * that no task lands meanwhile. Returns what a person must do, if anything.
 */
export async function workOnFeature(
  engine: Engine,
  feature: Feature,
  tasks: FeatureBranchSituation["tasks"],
  stop: AbortSignal,
): Promise<Omit<IdleStep, "kind"> | undefined> {
  const { mergeQueue, emit } = engine;
  const observe = (): Promise<FeatureObservation> => observeFeatureBranch(engine, feature, tasks);
  try {
    for (let steps = 0; steps < MAX_STEPS; steps++) {
      const { lease } = mergeQueue.lock;
      const observation = await observe();
      const { step } = observation;
      if (!isActiveOnFeature(step)) {
        if (step.proposed) emit({ type: "feature-proposed", branch: feature.branch, url: step.proposed });
        return step.kind === "person" ? { why: step.why, next: step.next } : undefined;
      }
      if (!lease) {
        await mergeQueue.lock.take(stop, (holder) => {
          emit({ type: "notice", level: "info", text: `Waiting for ${holder} to finish with ${feature.branch}.` });
        });
        continue;
      }
      const acted = withSignals([stop, lease.lost], (signal) => {
        const context = new StepContext<keyof Engine>(engine, observation, { lease, signal, leaveLane() {} });
        const start = { step: step.kind === "propose" ? "feature-pr" : "feature-sync", why: step.why, lane: 1 };
        return context.announce(start, () => performOnFeature(context, step, { feature, observe }));
      });
      try {
        await acted;
        if (step.kind === "propose") return undefined;
      } catch (error) {
        // Another runner has the lock now, so the next round waits for it and looks at what it did.
        if (!(error instanceof LeaseLost)) throw error;
      }
    }
    return { why: `${feature.branch} kept moving.`, next: "Run Ralph again when it is quieter." };
  } finally {
    mergeQueue.lock.release();
    await mergeQueue.lock.released();
  }
}
