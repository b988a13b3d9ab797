import { land } from "../../engine/land/land.ts";
import { MergeLock } from "../../engine/land/merge-lock.ts";
import { MergeQueue } from "../../engine/land/merge-queue.ts";
import { type FeatureSituation, routeFeature } from "../../engine/route/feature-review.ts";
import { UserError } from "../../errors.ts";
import type { FinishedFeature } from "../../model/prd.ts";
import type { PlanningContext } from "../../planning/context.ts";
import { shortCommit } from "../../text/units.ts";

/** Merges a feature that the person has agreed to, through the same path and lock as a run's merges. */
export async function mergeFeature(
  { runtime, output, project, signal, claims }: PlanningContext,
  agreed: FeatureSituation,
  readAgain: () => Promise<FinishedFeature>,
): Promise<void> {
  const { name, head, base } = agreed.feature;
  const { repository, clock } = runtime;
  const lock = new MergeLock({ claims: await claims(), clock }, base.name, project.config.poll);
  const result = await land(
    { repository, clock, mergeQueue: new MergeQueue(lock, 1) },
    {
      name,
      head,
      target: base.head,
      async confirm() {
        const feature = await readAgain();
        if (routeFeature({ ...agreed, feature }) !== "land") return undefined;
        return { target: base.head, merge: ({ tree }) => feature.merge(tree) };
      },
      signal,
      onWait: (holder) => holder && output.notice(`Waiting for ${holder} to finish merging.`),
    },
  ).finally(() => lock.released());

  if (result.kind === "merged") return output.print(`Merged. ${base.name} is at ${shortCommit(result.commit)}.`);
  if (result.kind === "queued") return output.print(`${shortCommit(head)} is in the merge queue of ${base.name}.`);
  if (result.kind === "refused") throw new UserError(`Not merged: ${result.why}`, result.next);
  throw new UserError(
    `Not merged: the feature or ${base.name} has changed since it was shown.`,
    "Run the same command again to see it as it is now.",
  );
}
