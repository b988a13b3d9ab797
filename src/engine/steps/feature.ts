/** The steps on a feature's branch as a whole. */
import { readAuthorMessage, readReport } from "../../model/answer.ts";
import type { Feature, Merged } from "../../model/ports/source.ts";
import { DIFF_LIMIT } from "../../model/prompt.ts";
import type { Commit } from "../../model/task.ts";
import { land } from "../land/land.ts";
import type { FeatureObservation } from "../observe/feature-branch.ts";
import type { ActiveFeatureStep } from "../route/feature-branch.ts";
import { type AgentPorts, askAgent } from "./agent-call.ts";
import type { StepContext, WorktreePorts } from "./context.ts";
import { type EditPorts, editFiles } from "./edit-files.ts";
import { commitAndGate } from "./finalize-commit.ts";
import { saveDraft, startingPoint } from "./starting-point.ts";

export interface FeatureWork {
  feature: Feature;
  observe: () => Promise<FeatureObservation>;
}

export async function performOnFeature(
  context: StepContext<EditPorts | "mergeQueue" | "proposal">,
  step: ActiveFeatureStep,
  subject: FeatureWork,
): Promise<void> {
  switch (step.kind) {
    case "fast-forward":
      return landOnFeature(context, context.task.target.head, subject);
    case "merge-in-base":
      return mergeInBase(context);
    case "resolve":
      return resolve(context);
    case "land": {
      // Both sides of this merge are branches that changes are merged into.
      const { target, branch } = context.task;
      const work = await commitAndGate(context, step.work, [target.head, branch.head ?? target.head]);
      return work && landOnFeature(context, work.commit, subject);
    }
    case "give-up":
      return giveUp(context, step.details);
    case "propose":
      return propose(context);
  }
}

const resolve = (context: StepContext<EditPorts>): Promise<void> =>
  editFiles(context, { mode: "merge", brief: { body: "", comments: [] }, withTarget: true });

/** Merges the base into the feature as saved work. Only a merge with conflicts costs an agent call. */
async function mergeInBase(context: StepContext<EditPorts>): Promise<void> {
  const { ports, task, progress } = context;
  const [head, target] = [task.branch.head, task.target.head];
  const start = await startingPoint(ports.repository, { work: progress.work, head, target, withTarget: true });
  if (start.conflicts.length > 0 || progress.work?.conflicts.length) return resolve(context);
  const saved = await saveDraft(ports.repository, start, task.name);
  await context.update({
    work: { ...saved, mode: "merge", onto: head, finished: true, summary: "", answers: [], conflicts: [] },
  });
}

/** `head` holds the feature's branch, so the tree that lands is its own: the base's as it is, or one that is gated. */
async function landOnFeature(
  context: StepContext<"repository" | "mergeQueue" | "memory">,
  head: Commit,
  { feature, observe }: FeatureWork,
): Promise<void> {
  const { ports, task, lock } = context;
  const expected = task.branch.head;
  async function push(): Promise<Merged> {
    const pushed = await context.write(() => feature.push(head, expected));
    return pushed.kind === "done" ? { kind: "merged", commit: head } : pushed;
  }
  const target = expected ?? head;
  const result = await land(ports, {
    name: task.target.name,
    head,
    target,
    async confirm() {
      const now = await observe();
      return now.task.branch.head === expected ? { target, merge: push } : undefined;
    },
    signal: lock.signal,
    onWait() {},
  });
  if (result.kind === "merged") await ports.store.remove(task.key);
  if (result.kind === "refused") ports.memory.park(task, result);
}

/** The next run gets a fresh budget, and tries the gate again before it calls an agent. */
async function giveUp(context: StepContext<"memory">, details: string): Promise<void> {
  const { ports, task, progress } = context;
  const work = progress.work && { ...progress.work, finished: progress.work.conflicts.length === 0 };
  await context.update({ work, attempts: {}, escalation: undefined });
  const why = `${task.target.name} could not be merged into ${task.name}. ${details}`;
  ports.memory.park(task, { why, next: "Merge it yourself, then run Ralph again." });
}

/** Opens the pull request that hands the feature to people. */
async function propose(context: StepContext<AgentPorts | WorktreePorts | "proposal">): Promise<void> {
  const { ports, task } = context;
  const [{ proposal }, head] = [ports, task.branch.head];
  if (!proposal || !head) throw new Error(`${task.name} has no pull request to open.`);
  const { title, body, tasks } = await proposal.outline();
  const diff = await ports.repository.diff(task.target.head, head, DIFF_LIMIT);
  const brief = { body: "", parent: { title, body }, comments: [] };
  const answer = await askAgent(context, "feature-pr", head, { brief, diff, tasks });
  // The work is done and a person reads it next, so a failed description must not hold it back.
  const list = tasks.map(({ name, title: done }) => `- ${name} ${done}`).join("\n");
  const said = readAuthorMessage(answer.kind === "answered" ? readReport(answer.message).text : "");
  const url = await context.write(() => proposal.open((said.description ?? said.body) || list, said.title));
  ports.emit({ type: "feature-proposed", branch: task.name, url });
}
