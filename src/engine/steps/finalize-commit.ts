import { bound } from "../../text/bound.ts";
import { inertText } from "../../text/inert.ts";
import { commitMessage, splitMessage, withTrailers } from "../../text/commit-message.ts";
import { readAuthorMessage } from "../../model/answer.ts";
import { afterRefusedMessage, toDescription } from "../../model/description.ts";
import type { Draft, Repository } from "../../model/ports/repository.ts";
import type { Failure, Work } from "../../model/progress.ts";
import { type Commit, openChange, type Task, type Tree } from "../../model/task.ts";
import type { StepContext, WorktreePorts } from "./context.ts";
import { MESSAGE_LIMIT } from "./agent-call.ts";
import { draftOf } from "./describe.ts";
import { gateChange } from "./evidence.ts";

export type CommitPorts = WorktreePorts | "linear" | "feature";

/** How often Ralph takes over what the gate rewrites, before it asks the agent. */
export const MAX_REWRITES = 3;

export const mergeSubject = ({ target, branch }: Task): string => `Merge ${target.name} into ${branch.name}`;

/** The message of a commit that holds one call's work. */
function messageOfCall(task: Task, { mode, summary }: Work): string {
  const fix = `Address the findings on ${task.name}`;
  const fallback = { implement: task.title, fix, "fix-bot": fix, merge: mergeSubject(task) }[mode];
  const { subject = fallback, body, commitBody = "" } = readAuthorMessage(summary);
  return commitMessage(subject, body || commitBody);
}

/** The message of a commit that holds the whole change. */
function messageOfChange(task: Task, work: Work | undefined): string {
  const draft = work?.mode === "implement" ? draftOf(work) : {};
  const { title, body } = openChange(task)?.description ?? toDescription(draft, task.title);
  return commitMessage(draft.subject ?? title, body);
}

/**
 * Commits finished work and gates it. What the gate rewrites becomes part of the work, which is then gated again.
 * `targets` is passed on to `gate`. Undefined where the work has gone back to the agent.
 */
export async function commitAndGate(
  context: StepContext<CommitPorts>,
  finished: Work,
  targets?: Commit[],
): Promise<Work | undefined> {
  const { repository } = context.ports;
  // A sealed commit may have been pushed already, so a rewrite goes on top of it. Any other commit is replaced.
  const parents = finished.sealed ? [finished.commit] : (await repository.read(finished.commit)).parents;
  let next = finished;
  for (let rewrites = 0; ; rewrites++) {
    const work = await finalizeCommit(context, next);
    if (!work) return undefined;
    const fail = (text: string): Promise<undefined> => sendBack(context, work, { cause: "gate", text });
    const run = await gateChange(context, work.commit, targets);
    if (!run.passed) return reopenWork(context, work, { cause: "gate", text: `The gate failed.\n${run.output}` });
    if (!run.rewritten) return work;

    const what = await describeRewrite(repository, (await repository.read(work.commit)).tree, run.rewritten);
    if (rewrites === MAX_REWRITES)
      return fail(`${what} It rewrites files on every run. Make its output stable, or untrack them.`);
    const commit = await repository.commit({ tree: run.rewritten, parents }, `Unfinished work on ${context.task.name}`);
    if ((await repository.changedPaths(context.task.target.head, commit)).length === 0) {
      return fail(
        `${what} That undoes the whole change. If the files are generated, change what they are generated from.`,
      );
    }
    next = { ...work, commit, sealed: false, pushing: undefined };
  }
}

export const describeRewrite = async (repository: Repository, tree: Tree, rewritten: Tree): Promise<string> =>
  `The gate passed, but it rewrote ${bound((await repository.differingPaths(tree, rewritten)).join(", "), 1000)}.`;

/** Turns saved work into a commit that may be pushed. Undefined where it has gone back to the agent. */
export async function finalizeCommit(context: StepContext<CommitPorts>, work: Work): Promise<Work | undefined> {
  const { repository, workspace, emit } = context.ports;
  const draft = await repository.read(work.commit);
  const unresolved = await repository.unresolved(draft.tree, work.conflicts);
  if (unresolved.length > 0) {
    return sendBack(context, work, { cause: "refused", text: `Conflict markers remain in ${unresolved.join(", ")}.` });
  }
  if (work.sealed) return work;

  // A first commit may replace those of failed calls, so the last call's report does not describe it.
  const { task } = context;
  const isFirst =
    work.mode === "implement" && (await repository.contains(task.target.head, draft.parents[0] ?? work.commit));
  const message = isFirst ? messageOfChange(task, work) : messageOfCall(task, work);
  const hooked = await runHooks(context, draft, message);
  if ("cause" in hooked) {
    const description = isFirst && hooked.refusedMessage ? afterRefusedMessage(draftOf(work)) : work.description;
    return sendBack(context, { ...work, description }, hooked);
  }
  const leak = await workspace.findLeak(hooked.draft, hooked.message);
  if (leak) {
    const isInMessage = isFirst && !(await workspace.findLeak(hooked.draft, ""));
    const text = `${leak} It must be taken out of the change.`;
    return sendBack(context, isInMessage ? { ...work, description: {} } : work, { cause: "refused", text });
  }

  const wasReworded = isFirst && hooked.message !== message;
  const description = wasReworded ? { ...draftOf(work), ...splitMessage(hooked.message) } : work.description;
  const commit = await sign(context, hooked.draft, hooked.message);
  const sealed = { ...work, commit, description, sealed: true, conflicts: [] };
  await context.update({ work: sealed });
  emit({ type: "committed", task: task.key, commit, subject: hooked.message.split("\n", 1).join() });
  return sealed;
}

/** Makes the commit that others will see. */
export async function sign(
  { ports, task, progress }: StepContext<"repository" | "linear" | "feature">,
  draft: Draft,
  message: string,
): Promise<Commit> {
  const { repository } = ports;
  const commit = await repository.sign(draft, message);
  if (!ports.linear || draft.parents.length === 1 || task.branch.name === ports.feature?.branch) return commit;
  return repository.linearize(commit, task.target.head, messageOfChange(task, progress.work));
}

function runHooks(
  { ports, task, lock }: StepContext<WorktreePorts>,
  draft: Draft,
  message: string,
): Promise<{ draft: Draft; message: string } | (Failure & { refusedMessage?: boolean })> {
  ports.workspace.setTarget(task.target.head);
  return ports.workspace.use(draft.tree, async (worktree) => {
    await worktree.checkout(draft);
    const setup = await worktree.prepare(lock.signal);
    if (!setup.passed) return { cause: "gate", text: `The setup failed.\n${setup.output}` };
    const signOff = await ports.repository.signOff();
    const hooks = await worktree.runHooks(withTrailers(message, signOff), lock.signal);
    const { tree } = hooks.noHooks ? draft : await worktree.snapshot();
    const { refusedMessage } = hooks;
    if (!hooks.passed)
      return { cause: "refused", text: `A commit hook refused the commit.\n${hooks.output}`, refusedMessage };
    // Escaping could spoil the address in the sign-off, which the commit gets again when it is made.
    const lines = hooks.message.split("\n").filter((line) => !signOff.includes(line));
    return { draft: { ...draft, tree }, message: inertText(lines.join("\n").trimEnd()) };
  });
}

/** Refuses finished work, and tells both the user and the agent why. */
export function sendBack(context: StepContext, work: Work, failure: Failure): Promise<undefined> {
  context.ports.emit({ type: "work-refused", task: context.task.key, why: bound(failure.text, MESSAGE_LIMIT) });
  return reopenWork(context, work, failure);
}

/** Marks the last call as failed, so that the next one goes on from its work and knows why. */
async function reopenWork(context: StepContext, work: Work, { cause, text }: Failure): Promise<undefined> {
  const { history } = context.progress;
  const last = history.at(-1) ?? { at: context.ports.clock.now(), mode: work.mode, summary: "" };
  const failed = { ...last, failure: { cause, text: bound(text, MESSAGE_LIMIT) }, reported: false };
  await context.update({ work: { ...work, finished: false }, history: [...history.slice(0, -1), failed] });
  return undefined;
}
