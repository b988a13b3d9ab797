import { bound, oneLine } from "../../text/bound.ts";
import { inertText } from "../../text/inert.ts";
import { readSubject } from "../../model/answer.ts";
import type { Draft } from "../../model/ports.ts";
import type { Failure, Work } from "../../model/progress.ts";
import type { Commit, Task } from "../../model/task.ts";
import type { StepContext, WorktreePorts } from "./context.ts";
import { MESSAGE_LIMIT } from "./agent-call.ts";
import { gate } from "../../evidence/gate.ts";

export type CommitPorts = WorktreePorts | "linear" | "feature";

const SUBJECT_LIMIT = 100;
const BODY_LIMIT = 4000;

export const mergeSubject = ({ target, branch }: Task): string => `Merge ${target.name} into ${branch.name}`;

function commitMessage(task: Task, { mode, summary }: Pick<Work, "mode" | "summary">): string {
  const fix = `Address the findings on ${task.name}`;
  const fallback = { implement: task.title, fix, "fix-bot": fix, merge: mergeSubject(task) }[mode];
  const { subject = fallback, body } = readSubject(summary);
  return inertText(`${oneLine(subject, SUBJECT_LIMIT)}\n\n${bound(body, BODY_LIMIT)}`.trim());
}

/** Commits finished work and gates it. Undefined where it has gone back to the agent. */
export async function commitAndGate(context: StepContext<CommitPorts>, unsealed: Work): Promise<Work | undefined> {
  const work = await finalizeCommit(context, unsealed);
  if (!work) return undefined;
  const outcome = await gate(context, work.commit);
  return outcome.passed
    ? work
    : sendBack(context, work, { cause: "gate", text: `The gate failed.\n${outcome.output}` });
}

/** Turns saved work into a commit that may be pushed. Undefined where it has gone back to the agent. */
export async function finalizeCommit(context: StepContext<CommitPorts>, work: Work): Promise<Work | undefined> {
  const { repository, workspace, emit } = context.ports;
  const draft = await repository.read(work.commit);
  const unresolved = await repository.unresolved(draft.tree, work.conflicts);
  if (unresolved.length > 0) {
    return sendBack(context, work, { cause: "refused", text: `Conflict markers remain in ${unresolved.join(", ")}.` });
  }
  if (work.sealed) return work;

  const hooked = await runHooks(context, draft, commitMessage(context.task, work));
  if ("cause" in hooked) return sendBack(context, work, hooked);
  const leak = await workspace.findLeak(hooked.draft, hooked.message);
  if (leak) return sendBack(context, work, { cause: "refused", text: `${leak} It must be taken out of the change.` });

  const sealed = { ...work, commit: await sign(context, hooked.draft, hooked.message), sealed: true, conflicts: [] };
  await context.update({ work: sealed });
  emit({
    type: "committed",
    task: context.task.key,
    commit: sealed.commit,
    subject: hooked.message.split("\n", 1).join(),
  });
  return sealed;
}

/** Makes the commit that others will see. */
export async function sign(
  { ports, task }: StepContext<"repository" | "linear" | "feature">,
  draft: Draft,
  message: string,
): Promise<Commit> {
  const { repository } = ports;
  const commit = await repository.sign(draft, message);
  if (!ports.linear || draft.parents.length === 1 || task.branch.name === ports.feature?.branch) return commit;
  return repository.linearize(commit, task.target.head, commitMessage(task, { mode: "implement", summary: "" }));
}

function runHooks(
  { ports, lock }: StepContext<"workspace">,
  draft: Draft,
  message: string,
): Promise<{ draft: Draft; message: string } | Failure> {
  return ports.workspace.use(draft.tree, async (worktree) => {
    await worktree.checkout(draft);
    const setup = await worktree.prepare(lock.signal);
    if (!setup.passed) return { cause: "gate", text: `The setup failed.\n${setup.output}` };
    const hooks = await worktree.runHooks(message, lock.signal);
    const tree = await worktree.snapshot();
    if (hooks.passed) return { draft: { ...draft, tree }, message: inertText(hooks.message) };
    return { cause: "refused", text: `A commit hook refused the commit.\n${hooks.output}` };
  });
}

/** Marks the last call as failed, so that the next one goes on from its work and knows why. */
export async function sendBack(context: StepContext, work: Work, { cause, text }: Failure): Promise<undefined> {
  const { history } = context.progress;
  const last = history.at(-1) ?? { at: context.ports.clock.now(), mode: work.mode, summary: "" };
  const failed = { ...last, failure: { cause, text: bound(text, MESSAGE_LIMIT) }, reported: false };
  await context.update({ work: { ...work, finished: false }, history: [...history.slice(0, -1), failed] });
  return undefined;
}
