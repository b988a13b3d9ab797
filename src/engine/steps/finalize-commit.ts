import { bound, oneLine } from "../../text/bound.ts";
import { inertText } from "../../text/inert.ts";
import { readSubject } from "../../model/answer.ts";
import type { Draft } from "../../model/ports.ts";
import type { Failure, Work } from "../../model/progress.ts";
import type { Commit, Task } from "../../model/task.ts";
import type { Turn } from "./context.ts";
import { MESSAGE_LIMIT } from "./agent-call.ts";
import { gate } from "./gate.ts";

const SUBJECT_LIMIT = 100;
const BODY_LIMIT = 4000;

export const mergeSubject = ({ target, branch }: Task): string => `Merge ${target.name} into ${branch.name}`;

function commitMessage(task: Task, { mode, summary }: Pick<Work, "mode" | "summary">): string {
  const fix = `Address the findings on ${task.name}`;
  const fallback = { implement: task.title, fix, "fix-bot": fix, merge: mergeSubject(task) }[mode];
  const { subject = fallback, body } = readSubject(summary);
  return inertText(`${oneLine(subject, SUBJECT_LIMIT)}\n\n${bound(body, BODY_LIMIT)}`.trim());
}

/** Seals finished work and gates it. Undefined where it has gone back to the agent. */
export async function verify(turn: Turn, unsealed: Work): Promise<Work | undefined> {
  const work = await seal(turn, unsealed);
  if (!work) return undefined;
  const outcome = await gate(turn, work.commit);
  return outcome.passed ? work : sendBack(turn, work, { cause: "gate", text: `The gate failed.\n${outcome.output}` });
}

/** Turns saved work into a commit that may be pushed. Undefined where it has gone back to the agent. */
export async function seal(turn: Turn, work: Work): Promise<Work | undefined> {
  const { repository, workspace, emit } = turn.engine;
  const draft = await repository.read(work.commit);
  const unresolved = await repository.unresolved(draft.tree, work.conflicts);
  if (unresolved.length > 0) {
    return sendBack(turn, work, { cause: "refused", text: `Conflict markers remain in ${unresolved.join(", ")}.` });
  }
  if (work.sealed) return work;

  const hooked = await runHooks(turn, draft, commitMessage(turn.task, work));
  if ("cause" in hooked) return sendBack(turn, work, hooked);
  const leak = await workspace.findLeak(hooked.draft, hooked.message);
  if (leak) return sendBack(turn, work, { cause: "refused", text: `${leak} It must be taken out of the change.` });

  const sealed = { ...work, commit: await sign(turn, hooked.draft, hooked.message), sealed: true, conflicts: [] };
  await turn.update({ work: sealed });
  emit({
    type: "committed",
    task: turn.task.key,
    commit: sealed.commit,
    subject: hooked.message.split("\n", 1).join(),
  });
  return sealed;
}

/** Makes the commit that others will see. */
export async function sign(
  { engine: { repository, source }, task }: Turn,
  draft: Draft,
  message: string,
): Promise<Commit> {
  const commit = await repository.sign(draft, message);
  if (!source.linear || draft.parents.length === 1 || task.branch.name === source.feature?.branch) return commit;
  return repository.linearize(commit, task.target.head, commitMessage(task, { mode: "implement", summary: "" }));
}

function runHooks(
  { engine, grip }: Turn,
  draft: Draft,
  message: string,
): Promise<{ draft: Draft; message: string } | Failure> {
  return engine.workspace.use(draft.tree, async (worktree) => {
    await worktree.checkout(draft);
    const setup = await worktree.prepare(grip.signal);
    if (!setup.passed) return { cause: "gate", text: `The setup failed.\n${setup.output}` };
    const hooks = await worktree.runHooks(message, grip.signal);
    const tree = await worktree.snapshot();
    if (hooks.passed) return { draft: { ...draft, tree }, message: inertText(hooks.message) };
    return { cause: "refused", text: `A commit hook refused the commit.\n${hooks.output}` };
  });
}

/** Marks the last call as failed, so that the next one goes on from its work and knows why. */
export async function sendBack(turn: Turn, work: Work, { cause, text }: Failure): Promise<undefined> {
  const { history } = turn.progress;
  const last = history.at(-1) ?? { at: turn.engine.clock.now(), mode: work.mode, summary: "" };
  const failed = { ...last, failure: { cause, text: bound(text, MESSAGE_LIMIT) }, reported: false };
  await turn.update({ work: { ...work, finished: false }, history: [...history.slice(0, -1), failed] });
  return undefined;
}
