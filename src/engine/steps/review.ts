import { UserError } from "../../errors.ts";
import { bound } from "../../text/bound.ts";
import { readReport, readVerdict } from "../../model/answer.ts";
import type { OwnNote } from "../../model/progress.ts";
import { DIFF_LIMIT } from "../../model/prompt.ts";
import { wasReviewed } from "../route/verdicts.ts";
import type { Change } from "../../model/task.ts";
import type { StepContext, WorktreePorts } from "./context.ts";
import { type AgentPorts, asAttempt, askAgent, MESSAGE_LIMIT, recordFailure } from "./agent-call.ts";

export async function review(
  context: StepContext<AgentPorts | WorktreePorts | "backlog" | "forge" | "policy" | "memory">,
  change: Change,
): Promise<void> {
  const { ports, task, progress } = context;
  const commit = change.head;
  // A forge can accept a request for the bot's review that no review follows. One such wait is enough for a run.
  const botSilent = progress.botAsked?.head === commit && !wasReviewed(change);
  if (botSilent && ports.policy.review === "auto") ports.memory.botDismissed = true;

  const facts = {
    brief: await ports.backlog.brief(task),
    diff: await ports.repository.diff(task.target.head, commit, DIFF_LIMIT),
    history: progress.history,
  };
  const answer = await asAttempt(context, "review", () => askAgent(context, "review", commit, facts));
  if (answer.kind === "failed") return recordFailure(context, "review", { cause: answer.cause, text: answer.why });
  const report = readReport(answer.message);
  if (report.signal === "blocked") {
    const details = bound(report.text, MESSAGE_LIMIT);
    const escalation = { id: context.newId("escalation"), why: "The reviewer needs a person to decide.", details };
    return context.update({ escalation });
  }
  const verdict = readVerdict(answer.message);
  if (!verdict) {
    const text = `The review did not end in a verdict. It said:\n${answer.message}`;
    return recordFailure(context, "review", { cause: "no-verdict", text });
  }
  const [approved, text] = [verdict.approved, bound(verdict.text, MESSAGE_LIMIT)];
  const note: OwnNote = {
    kind: "verdict",
    id: context.newId("verdict"),
    commit,
    approved,
    revision: task.revision,
    text,
    bot: false,
  };
  await context.update({ unsent: note, attempts: { ...progress.attempts, review: 0 } });
  ports.emit({ type: "reviewed", task: task.key, commit, approved, text });
  // Posting at once spares a read. After a crash, routing finds the note unsent.
  await post(context, note);
}

export async function post(context: StepContext<"forge">, note: OwnNote): Promise<void> {
  await context.write(() => context.ports.forge.post(context.task, note));
  await context.update({ unsent: undefined });
}

export async function askBot(context: StepContext<"bot" | "policy" | "memory">, { head }: Change): Promise<void> {
  const { bot, policy, memory, clock, emit } = context.ports;
  const answer = await context.write(async () => bot?.ask(context.task));
  if (answer?.kind !== "refused") return context.update({ botAsked: { head, at: clock.now() } });
  if (policy.review === "copilot") throw new UserError(answer.why, answer.next);
  memory.botDismissed = true;
  emit({ type: "notice", level: "debug", text: `${answer.why} Ralph's own review serves for this run.` });
}
