import { UserError } from "../../errors.ts";
import { readAuthorMessage } from "../../model/answer.ts";
import { commitMessage } from "../../text/commit-message.ts";
import { MAX_STREAK } from "../../model/policy.ts";
import { type Escalation, noProgress, unreported } from "../../model/progress.ts";
import type { ActiveStep } from "../route/step.ts";
import { openChange, publishedHead } from "../../model/task.ts";
import { announceWork } from "./announce-work.ts";
import type { StepContext, WorktreePorts } from "./context.ts";
import { pushWork } from "./publish.ts";

type EscalateStep = Extract<ActiveStep, { kind: "escalate" }>;

/** Hands the task to a person, with its work on its branch and a fresh budget for when they resume it. */
export async function escalate(
  context: StepContext<WorktreePorts | "breaker" | "backlog" | "forge" | "linear">,
  step: EscalateStep,
): Promise<void> {
  const { ports, task } = context;
  const escalation = context.progress.escalation ?? (await decide(context, step));
  await pushSavedWork(context);
  const { work, basis, caveats, history } = context.progress;
  if (work) await announceWork(context, work);
  await context.write(() => ports.backlog.escalate(task, escalation, unreported(history)));
  await context.replace({
    ...noProgress,
    work,
    basis,
    caveats,
    history: history.map((call) => ({ ...call, reported: true })),
  });
  const { why, details, purpose } = escalation;
  ports.emit({ type: "escalated", task: task.key, why, details, isQuestion: purpose === "question" });
}

async function decide(context: StepContext<"breaker">, { why, details, cause, id }: EscalateStep): Promise<Escalation> {
  const { ports, task } = context;
  if (cause && cause !== "no-change" && ports.breaker.add(task.key, cause)) {
    await refundAttempts(context);
    throw new UserError(
      `${MAX_STREAK} tasks in a row failed in the same way, so the fault is unlikely to be theirs. The last was ${task.name}:\n${details}`,
      `See what happened with \`ralph log ${task.id}\`, and check the set-up with \`ralph doctor\`.`,
    );
  }
  const escalation = { id: id ?? context.newId("escalation"), why, details };
  await context.update({ escalation });
  return escalation;
}

/** Gives a task a fresh budget, after failures that were not its own. */
export const refundAttempts = (context: StepContext): Promise<void> =>
  context.update({ attempts: {}, rounds: 0, failedGate: undefined, forgiven: context.task.change?.notes.at(-1)?.id });

/** An open change's branch holds only what passed the gate. Work that is not pushed stays on the local branch. */
async function pushSavedWork(context: StepContext<WorktreePorts | "forge" | "linear">): Promise<void> {
  const { ports, task } = context;
  const { work } = context.progress;
  if (work?.mode !== "implement" || openChange(task) || work.onto !== publishedHead(task)) return;
  const draft = await ports.repository.read(work.commit);
  // Later commits would build on a pushed merge commit, which a forge that only rebases cannot land.
  if (ports.linear && draft.parents.length > 1) return;
  const { subject } = readAuthorMessage(work.summary);
  // The commit stays in the change, where CI may check that its subject is in the project's style.
  const isNameless = !work.sealed && !work.pushing && work.commit !== work.onto;
  const message = subject && isNameless ? commitMessage(subject, `Unfinished work on ${task.name}.`) : "";
  if (await ports.workspace.findLeak(draft, message)) return;
  const named = message ? { ...work, commit: await ports.repository.commit(draft, message) } : work;
  if ((await pushWork(context, named)).kind === "done")
    await context.update({ work: { ...named, onto: named.commit } });
}
