import { describeEvidence } from "../../evidence/report.ts";
import { readAuthorMessage, readNoticed, readUnverified } from "../../model/answer.ts";
import { toDescription } from "../../model/description.ts";
import type { Pushed } from "../../model/ports/source.ts";
import { authorsIn, type OwnNote, type Work } from "../../model/progress.ts";
import { openChange, publishedHead } from "../../model/task.ts";
import { announceWork } from "./announce-work.ts";
import type { StepContext, WorktreePorts } from "./context.ts";
import { draftOf, redescribe } from "./describe.ts";
import { OVERTAKEN } from "./edit-files.ts";
import { addCaveats, evidenceOn } from "./evidence.ts";
import { type CommitPorts, sendBack, commitAndGate } from "./finalize-commit.ts";
import { saveDraft, startingPoint } from "./starting-point.ts";

type EvidencePorts = WorktreePorts | "policy" | "bot" | "memory";

/** Gates finished work, checks its tests, pushes it, and opens the change or answers its findings. */
export async function publish(
  context: StepContext<CommitPorts | EvidencePorts | "backlog" | "forge">,
  finished: Work,
): Promise<void> {
  const { ports, task } = context;
  const { repository } = ports;
  const [change, head] = [openChange(task), publishedHead(task)];
  const pushed = finished.sealed && head !== undefined && (await repository.contains(head, finished.commit));
  // Another runner has opened a change of its own, or the change that this was to mend has gone.
  const overtaken = finished.mode === "implement" ? change && !pushed : !change;
  if (overtaken) return context.shelveWork(OVERTAKEN);

  const current = pushed ? finished : await catchUp(context, finished);
  // Work that is already on an open change is not gated here, since the landing path gates it.
  const work = pushed && change ? current : current && (await commitAndGate(context, current));
  if (!work) return;
  if (!change && (await repository.changedPaths(task.target.head, work.commit)).length === 0) {
    await context.write(() => ports.backlog.close(task));
    return ports.store.remove(task.key);
  }
  await announceWork(context, work);
  const evidence = await examine(context, work);
  if (change && work.mode !== "implement" && work.description) await redescribe(context, change, work.description);
  if (!pushed && !(await wasPushed(context, await pushWork(context, work)))) return;

  if (!change) {
    const description = { ...toDescription(draftOf(work), task.title), evidence };
    const branch = { ...task.branch, head: pushed ? head : work.commit };
    await context.write(() => ports.forge.open({ ...task, branch }, description, context.progress.basis));
  }
  await context.update({ work: undefined, attempts: {}, rounds: 0, unsent: response(context, work, evidence) });
}

/**
 * Gathers the work's evidence and caveats. Copilot's review leaves no comment of Ralph's to show the evidence in, so
 * where Copilot may review, this returns it as text for what Ralph writes now.
 */
async function examine(context: StepContext<EvidencePorts>, work: Work): Promise<string | undefined> {
  const { policy, bot, memory } = context.ports;
  const { history } = context.progress;
  // What a failed call could not verify counts only if its account is the one that lands.
  const accounts = [
    work.description?.body ?? "",
    ...history.flatMap(({ summary, failure }) => (failure ? [] : summary)),
  ];
  await addCaveats(context, [
    ...accounts.flatMap(readUnverified),
    ...history.flatMap(({ summary }) => readNoticed(summary)),
  ]);
  if (policy.review === "none") return undefined;
  const evidence = await evidenceOn(context, work.commit);
  const botMayReview = bot && !memory.botDismissed && policy.review !== "comments";
  return botMayReview ? describeEvidence(evidence, { authors: authorsIn(history) }) : undefined;
}

/** Notes the push first, so that work which a person removes from the branch is never taken for work to push again. */
export async function pushWork(context: StepContext<"forge">, work: Work): Promise<Pushed> {
  await context.update({ work: { ...work, pushing: true } });
  const pushed = await context.write(() => context.ports.forge.push(context.task, work.commit));
  if (pushed.kind !== "done") await context.update({ work: { ...work, pushing: undefined } });
  return pushed;
}

/** False where the branch has moved. A push that the forge refuses also escalates the task. */
export async function wasPushed(context: StepContext, pushed: Pushed): Promise<boolean> {
  if (pushed.kind === "refused") {
    await context.update({ escalation: { id: context.newId("escalation"), why: pushed.why, details: pushed.next } });
  }
  return pushed.kind === "done";
}

/** Merges in what people pushed to the branch while the agent worked. */
async function catchUp(context: StepContext<"repository">, work: Work): Promise<Work | undefined> {
  const { ports, task } = context;
  const head = publishedHead(task);
  if (head === undefined || (head === work.onto && head !== work.commit)) return work;
  const start = await startingPoint(ports.repository, { work, head, target: task.target.head, withTarget: false });
  const paths = start.conflicts.map(({ path }) => path);
  const saved = await saveDraft(ports.repository, start, task.name);
  const merged = { ...work, ...saved, onto: head, pushing: undefined, conflicts: [...work.conflicts, ...paths] };
  if (paths.length === 0) return merged;
  return sendBack(context, merged, {
    cause: "refused",
    text: "Someone pushed to the branch, and their commits conflict.",
  });
}

function response(context: StepContext, work: Work, evidence?: string): OwnNote | undefined {
  if (work.mode !== "fix" && work.mode !== "fix-bot") return undefined;
  const { commit, answers, onto, description, summary } = work;
  const onlyText = commit === onto && description !== undefined;
  const bot = work.mode === "fix-bot";
  return {
    kind: "response",
    id: context.newId("response"),
    commit,
    answers,
    changed: commit !== onto || onlyText,
    onlyText,
    bot,
    text: readAuthorMessage(summary).body,
    evidence,
  };
}
