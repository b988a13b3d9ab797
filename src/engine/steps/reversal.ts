/** The steps that take a task's merge back, and that bring its work back afterwards. */
import { type Attempt, withAttempt, type Work } from "../../model/progress.ts";
import {
  describeReversal,
  isCulprit,
  isRequested,
  reasonForReversal,
  type Reversal,
  reversalTitle,
} from "../../model/target.ts";
import { type Change, hasNote, publishedHead } from "../../model/task.ts";
import { bound, oneLine } from "../../text/bound.ts";
import { commitMessage } from "../../text/commit-message.ts";
import { applyReversal } from "../observe/reversal.ts";
import { REOPENED } from "../route/reversal.ts";
import { MESSAGE_LIMIT } from "./agent-call.ts";
import type { StepContext } from "./context.ts";
import { explainChecks } from "./failed-checks.ts";
import { wasPushed } from "./publish.ts";
import { recordBasis, saveDraft } from "./starting-point.ts";

const TITLE_LIMIT = 90;

/** Opens a change that reverts or restores a merge. It is gated, like any other, on the tree that would land. */
export async function reverse(
  context: StepContext<"repository" | "forge" | "memory">,
  reversal: Reversal,
): Promise<void> {
  const { ports, task } = context;
  const { repository, forge } = ports;
  const title = reversalTitle(reversal, oneLine(task.title, TITLE_LIMIT));
  const body = describeReversal(reversal, task.target.name);
  // Routing lets a published branch through only if it holds this very reversal, pushed just before a crash.
  let head = publishedHead(task);
  if (!head) {
    const { tree } = await applyReversal(repository, reversal, task.target.head);
    const commit = await repository.sign({ tree, parents: [task.target.head] }, commitMessage(title, body));
    if (!(await wasPushed(context, await context.write(() => forge.push(task, commit))))) return;
    head = commit;
  }
  const pushed = { ...task, branch: { ...task.branch, head } };
  await context.write(() => forge.open(pushed, { title, body }, { revision: task.revision, targets: [], reversal }));
  ports.memory.target.requested = undefined;
}

/** Closes a revert or restore that is no longer wanted. */
export async function withdraw(context: StepContext<"forge">, why: string): Promise<void> {
  const { ports, task } = context;
  await context.write(() => ports.forge.post(task, { kind: "notice", id: "withdrawn", text: `Withdrawn. ${why}` }));
  await context.write(() => ports.forge.withdraw(task));
  await ports.store.remove(task.key);
  await context.write(() => ports.forge.deleteBranch(task));
}

/** Tidies up after a merged revert. The note tells later runs that a task which is closed again was closed by a person. */
export async function reopen(
  context: StepContext<"backlog" | "forge">,
  change: Change,
  reversal: Reversal,
): Promise<void> {
  const { ports, task } = context;
  const { backlog, forge, store, emit } = ports;
  const isNew = !hasNote(change, REOPENED);
  if (isNew && task.closed) await context.write(() => backlog.reopen(task, describeReversal(reversal, change.base)));
  if (task.branch.head === change.head) await context.write(() => forge.deleteBranch(task));
  await context.write(() => forge.post(task, { kind: "notice", id: REOPENED, text: `${task.name} is open again.` }));
  await context.shelveWork("the task's merge was reverted");
  await store.remove(task.key);
  emit({
    type: "reverted",
    task: task.key,
    commit: change.landed ?? change.head,
    target: change.base,
    why: reasonForReversal(reversal, change.base),
    url: change.url,
  });
}

/** Makes the reverted work the task's unfinished work, with the reason for the revert as its last failure. */
export async function redo(context: StepContext<"repository" | "ci" | "observer">, reversal: Reversal): Promise<void> {
  const { ports, task } = context;
  const { repository, clock } = ports;
  const target = task.target.head;
  // After a force-push that removed the merge, the agent starts from the target as it is.
  const isKnown = await repository.contains(target, reversal.commit);
  const { tree, conflicts } = isKnown
    ? await applyReversal(repository, { ...reversal, kind: "restore" }, target)
    : { ...(await repository.read(target)), conflicts: [] };
  const work: Work = {
    ...(await saveDraft(repository, { tree, parents: [target] }, task.name)),
    mode: "implement",
    finished: false,
    summary: "",
    answers: [],
    conflicts: conflicts.map(({ path }) => path),
  };
  const failure = { cause: "checks", text: bound(await explainRevert(context, reversal), MESSAGE_LIMIT) } as const;
  const attempt: Attempt = { at: clock.now(), mode: "implement", summary: "", failure, reported: true };
  await recordBasis(context);
  await context.update({ work, history: withAttempt(context.progress.history, attempt) });
}

async function explainRevert(context: StepContext<"ci" | "observer">, reversal: Reversal): Promise<string> {
  const { ports, task } = context;
  const intro = `The work was merged, and then reverted. ${describeReversal(reversal, task.target.name)}`;
  if (!isCulprit(reversal) || isRequested(reversal)) return intro;
  const { checks = [] } = ports.observer.target.checks.commits.find(({ commit }) => commit === reversal.commit) ?? {};
  const failed = checks.flatMap(({ state, ...check }) =>
    state === "failed" && reversal.cause.checks.includes(check.name) ? { ...check, state } : [],
  );
  return [intro, ...(await explainChecks(context, failed))].join("\n\n");
}
