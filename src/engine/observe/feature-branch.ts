import type { Feature } from "../../model/ports/source.ts";
import type { Task } from "../../model/task.ts";
import type { Engine } from "../engine.ts";
import { routeFeatureBranch, type FeatureBranchSituation, type FeatureStep } from "../route/feature-branch.ts";

export type FeatureObservation = Pick<FeatureBranchSituation, "task" | "progress"> & { step: FeatureStep };

export type FeaturePorts = "repository" | "store" | "memory" | "proposal" | "clock";

/** Gathers the situation of a feature's branch, and routes it. */
export async function observeFeatureBranch(
  { repository, store, memory, proposal, clock }: Pick<Engine, FeaturePorts>,
  feature: Feature,
  tasks: FeatureBranchSituation["tasks"],
): Promise<FeatureObservation> {
  const { label, branch } = feature;
  const { base, head } = await feature.read();
  const key = `feature-${label.replace(/[^\p{L}\p{N}]+/gu, "-")}`;
  const names = { key, id: label, name: branch, title: `The feature ${label}`, revision: "" };
  const task: Task = {
    ...names,
    closed: false,
    dependencies: [],
    target: base,
    branch: { name: branch, head, spent: false },
  };
  const progress = await store.load(key);
  const holds = async (commit?: string, ancestor?: string): Promise<boolean> =>
    commit !== undefined && ancestor !== undefined && repository.contains(commit, ancestor);
  const lacking = !head || (await holds(base.head, head)) ? "behind" : "diverged";
  const step = routeFeatureBranch({
    task,
    progress,
    tasks,
    relation: (await holds(head, base.head)) ? "holds-base" : lacking,
    workIsCurrent: (await holds(progress.work?.commit, head)) && (await holds(progress.work?.commit, base.head)),
    proposal:
      tasks === "done" && proposal && head
        ? { existing: await proposal.find(), hasChanges: (await repository.changedPaths(base.head, head)).length > 0 }
        : undefined,
    parked: memory.parkedReason(task, clock.now()),
  });
  return { task, progress, step };
}
