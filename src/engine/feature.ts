import { count } from "../text/units.ts";
import { readReport } from "../model/answer.ts";
import type { Engine } from "./engine.ts";
import { MAX_ATTEMPTS } from "../model/policy.ts";
import type { Feature, FeatureProposal, Refused } from "../model/ports.ts";
import { DIFF_LIMIT } from "../model/prompt.ts";
import { announced } from "./schedule/task-worker.ts";
import { withSignals } from "../signals.ts";
import { consult } from "./steps/agent-call.ts";
import { verify } from "./steps/finalize-commit.ts";
import { saveDraft, startingPoint } from "./steps/starting-point.ts";
import { write } from "./steps/edit-files.ts";
import type { Commit, Task } from "../model/task.ts";
import { Turn } from "./steps/context.ts";

/** How often the branch may move while its base is merged in. */
const MAX_TRIES = 3;

/** Work on the feature as a whole is a task whose branch is the feature's, and whose target is its base. */
function featureTask({ label, branch }: Feature, { base, head }: Awaited<ReturnType<Feature["read"]>>): Task {
  const key = `feature-${label.replace(/[^\p{L}\p{N}]+/gu, "-")}`;
  const facts = { key, id: label, name: branch, title: `The feature ${label}`, closed: false, dependencies: [] };
  return { ...facts, target: base, branch: { name: branch, head, spent: false } };
}

/** Runs `work` with the right to write to the feature branch, so that no task lands meanwhile. */
async function withFeature<T>(
  engine: Engine,
  feature: Feature,
  stop: AbortSignal,
  work: (turn: Turn) => Promise<T>,
): Promise<T> {
  const { right } = engine.train;
  const lease = await right.take(stop, (holder) => {
    engine.emit({ type: "notice", level: "info", text: `Waiting for ${holder} to finish with ${feature.branch}.` });
  });
  try {
    const task = featureTask(feature, await feature.read());
    const progress = await engine.store.load(task.key);
    return await withSignals([stop, lease.lost], (signal) =>
      work(new Turn(engine, { task, progress }, { lease, signal, leaveLane() {} })),
    );
  } finally {
    right.release();
    await right.released;
  }
}

/** Creates the feature branch, or merges its base into it. Returns what stands in the way, if anything does. */
export async function syncFeature(engine: Engine, feature: Feature, stop: AbortSignal): Promise<Refused | undefined> {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const { base, head } = await feature.read();
    if (head && (await engine.repository.contains(head, base.head))) return undefined;
    const pushed = await withFeature(engine, feature, stop, (turn) =>
      announced(turn, { step: "feature-sync", why: `It lacks commits of ${base.name}.`, lane: 1 }, async () => {
        const commit = await withBase(turn);
        if (typeof commit !== "string") return commit;
        const result = await turn.write(() => feature.push(commit, turn.task.branch.head));
        if (result.kind === "done") await engine.store.remove(turn.task.key);
        return result;
      }),
    );
    if (pushed.kind !== "moved") return pushed.kind === "done" ? undefined : pushed;
  }
  return { kind: "refused", why: `${feature.branch} kept moving.`, next: "Run Ralph again when it is quieter." };
}

/** A gated commit that holds both the feature and its base. */
async function withBase(turn: Turn): Promise<Commit | Refused> {
  const { engine, task } = turn;
  const [head, target] = [task.branch.head, task.target.head];
  if (!head || (await engine.repository.contains(target, head))) return target;
  if (await engine.repository.contains(head, target)) return head;

  const start = await startingPoint(engine.repository, { work: turn.progress.work, head, target, withTarget: true });
  const conflicts = [...(turn.progress.work?.conflicts ?? []), ...start.conflicts.map(({ path }) => path)];
  if (conflicts.length === 0) {
    const draft = await saveDraft(engine.repository, start, task.name);
    await turn.update({
      work: { ...draft, mode: "merge", onto: head, finished: true, summary: "", answers: [], conflicts },
    });
  }
  for (;;) {
    const { work } = turn.progress;
    const verified = work?.finished && (await verify(turn, work));
    if (verified) return verified.commit;
    const { attempts, escalation, history } = turn.progress;
    if (escalation || (attempts.merge ?? 0) >= MAX_ATTEMPTS) {
      await turn.update({ attempts: {}, escalation: undefined });
      const reason = escalation?.details ?? history.at(-1)?.failure?.text ?? "";
      const why = `${task.target.name} could not be merged into ${task.name}. ${reason}`;
      return { kind: "refused", why, next: "Merge it yourself, then run Ralph again." };
    }
    await write(turn, { mode: "merge", brief: { body: "", comments: [] }, withTarget: true });
  }
}

/** Opens the pull request of a feature whose tasks are all done, unless people have it already. */
export function proposeFeature(
  engine: Engine,
  feature: Feature,
  proposal: FeatureProposal,
  stop: AbortSignal,
): Promise<void> {
  return withFeature(engine, feature, stop, async (turn) => {
    const { task } = turn;
    const [head, base] = [task.branch.head, task.target.head];
    // Another runner may have opened it while this one waited.
    if (!head || (await proposal.find())?.state === "open") return;
    if ((await engine.repository.changedPaths(base, head)).length === 0) return;

    const { title, body, tasks } = await proposal.outline();
    const start = { step: "feature-pr", why: `All ${count(tasks.length, "task")} are closed.`, lane: 1 };
    const url = await announced(turn, start, async () => {
      const diff = await engine.repository.diff(base, head, DIFF_LIMIT);
      const brief = { body: "", parent: { title, body }, comments: [] };
      const answer = await consult(turn, "feature-pr", head, { brief, diff, tasks });
      // The work is done and a person reads it next, so a failed description must not hold it back.
      const list = tasks.map(({ name, title: done }) => `- ${name} ${done}`).join("\n");
      const description = (answer.kind === "answered" && readReport(answer.message).text) || list;
      return turn.write(() => proposal.open(description));
    });
    engine.emit({ type: "feature-proposed", branch: feature.branch, url });
  });
}
