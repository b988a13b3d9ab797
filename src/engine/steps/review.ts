import { UserError } from "../../errors.ts";
import { bound } from "../../text/bound.ts";
import { settleDoubts } from "../../evidence/doubts.ts";
import { describeCheck, describeEvidence } from "../../evidence/report.ts";
import { newCaveats, type TestCheck } from "../../model/evidence.ts";
import { readReport, readSettled, readUnverified, readVerdict } from "../../model/answer.ts";
import { authorsIn, type OwnNote } from "../../model/progress.ts";
import { DIFF_LIMIT } from "../../model/prompt.ts";
import { caveatsOn } from "../route/caveats.ts";
import { wasReviewed } from "../route/verdicts.ts";
import type { Change } from "../../model/task.ts";
import type { StepContext, WorktreePorts } from "./context.ts";
import { type AgentPorts, asAttempt, askAgent, MESSAGE_LIMIT, recordFailure } from "./agent-call.ts";
import { announceCaveats, evidenceOn } from "./evidence.ts";
import { describeResolution } from "./resolution.ts";

export async function review(
  context: StepContext<AgentPorts | WorktreePorts | "backlog" | "forge" | "policy">,
  change: Change,
): Promise<void> {
  const { ports, task, progress } = context;
  const commit = change.head;
  // A forge can accept a request for the bot's review that no review follows. One such wait is enough for a run.
  const botSilent = progress.botAsked?.head === commit && !wasReviewed(change);
  if (botSilent && ports.policy.review === "auto") ports.memory.botDismissed = true;

  const evidence = await evidenceOn(context, commit);
  const facts = {
    evidence,
    brief: await ports.backlog.brief(task),
    diff: await ports.repository.diff(task.target.head, commit, DIFF_LIMIT),
    resolution: await describeResolution(ports.repository, change, task.target.head),
    history: progress.history,
    description: change.description,
  };
  const answer = await asAttempt(context, "review", () => askAgent(context, "review", commit, facts));
  if (answer.kind === "failed")
    return recordFailure(context, "review", { cause: answer.cause, text: answer.why, agent: answer.agent });
  const report = readReport(answer.message);
  if (report.signal === "blocked") {
    const details = bound(report.text, MESSAGE_LIMIT);
    const why = "The reviewer needs a person to decide.";
    return context.update({ escalation: { id: context.newId("escalation"), why, details, purpose: "question" } });
  }
  const verdict = readVerdict(answer.message);
  if (!verdict) {
    const text = `The review did not end in a verdict. It said:\n${answer.message}`;
    return recordFailure(context, "review", { cause: "no-verdict", text });
  }
  const { approved } = verdict;
  const { reasons, body } = readSettled(verdict.text);
  const { settled, open } = settleDoubts(evidence, reasons);
  if (approved && open.length > 0) {
    const text = "The approval leaves a doubt about the tests open, so it does not count.";
    ports.emit({ type: "notice", level: "warn", task: task.key, text });
    return recordFailure(context, "review", { cause: "no-verdict", text: unsettled(open) });
  }

  const text = bound(body, MESSAGE_LIMIT);
  const unverified = approved ? newCaveats(readUnverified(text), caveatsOn(change.notes)) : [];
  const account = describeEvidence(evidence, { authors: authorsIn(progress.history), reviewer: answer.by });
  const note: OwnNote = {
    kind: "verdict",
    id: context.newId("verdict"),
    commit,
    approved,
    revision: task.revision,
    sawEvidence: true,
    text,
    evidence: account,
    caveats: newCaveats([...(approved ? settled : []), ...(context.progress.caveats ?? []), ...unverified]),
    bot: false,
  };
  await context.update({ unsent: note, attempts: { ...progress.attempts, review: 0 } });
  ports.emit({ type: "reviewed", task: task.key, commit, approved, text });
  announceCaveats(context, [...change.notes, note]);
  // Posting at once spares a read. After a crash, routing finds the note unsent.
  await post(context, note);
  // A run with one lane keeps it for the merge, so that the next task starts from the result.
  if (approved && ports.policy.lanes > 1) context.lock.leaveLane();
}

const unsettled = (doubts: TestCheck[]): string =>
  [
    "The review approved without a <settled> line for each doubt, so it counts as no verdict. These are open:",
    ...doubts.map((doubt) => `${describeCheck(doubt)}\n${bound(doubt.output ?? "", 2000)}`.trim()),
  ].join("\n");

export async function post(context: StepContext<"forge">, note: OwnNote): Promise<void> {
  await context.write(() => context.ports.forge.post(context.task, note));
  const caveats = newCaveats(context.progress.caveats ?? [], note.caveats);
  await context.update({ unsent: undefined, caveats: caveats.length > 0 ? caveats : undefined });
}

export async function askBot(context: StepContext<"bot" | "policy" | "memory">, { head }: Change): Promise<void> {
  const { bot, policy, memory, clock, emit } = context.ports;
  const answer = await context.write(async () => bot?.ask(context.task));
  if (answer?.kind !== "refused") {
    emit({ type: "review-bought", task: context.task.key, commit: head });
    const times = (context.progress.botAsked?.times ?? 0) + 1;
    return context.update({ botAsked: { head, at: clock.now(), times } });
  }
  if (policy.review === "copilot") throw new UserError(answer.why, answer.next);
  memory.botDismissed = true;
  emit({ type: "notice", level: "info", text: `${answer.why} Ralph's own review serves for this run.` });
}
