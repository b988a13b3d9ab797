import { UserError } from "../../errors.ts";
import { bound } from "../../text/bound.ts";
import { readVerdict } from "../../model/answer.ts";
import type { OwnNote } from "../../model/progress.ts";
import { DIFF_LIMIT } from "../../model/prompt.ts";
import { wasReviewed } from "../route/verdicts.ts";
import type { Change } from "../../model/task.ts";
import type { Turn } from "./context.ts";
import { charged, consult, MESSAGE_LIMIT, recordFailure } from "./agent-call.ts";

export async function review(turn: Turn, change: Change): Promise<void> {
  const { engine, task, progress } = turn;
  const commit = change.head;
  // GitHub can accept a request that no review follows. One such wait is enough.
  const botSilent = progress.botAsked?.head === commit && !wasReviewed(change);
  if (botSilent && engine.policy.review === "auto") engine.observer.dismissBot();

  const facts = {
    brief: await engine.source.backlog.brief(task),
    diff: await engine.repository.diff(task.target.head, commit, DIFF_LIMIT),
    history: progress.history,
  };
  const answer = await charged(turn, "review", () => consult(turn, "review", commit, facts));
  if (answer.kind === "failed") return recordFailure(turn, "review", { cause: answer.cause, text: answer.why });
  const verdict = readVerdict(answer.message);
  if (!verdict) {
    const text = `The review did not end in a verdict. It said:\n${answer.message}`;
    return recordFailure(turn, "review", { cause: "no-verdict", text });
  }
  const [approved, text] = [verdict.approved, bound(verdict.text, MESSAGE_LIMIT)];
  const note: OwnNote = { kind: "verdict", id: turn.newId("verdict"), commit, approved, text, bot: false };
  await turn.update({ unsent: note, attempts: { ...progress.attempts, review: 0 } });
  engine.emit({ type: "reviewed", task: task.key, commit, approved, text });
  // Posting at once spares a read. After a crash, routing finds the note unsent.
  await post(turn, note);
}

export async function post(turn: Turn, note: OwnNote): Promise<void> {
  await turn.write(() => turn.engine.source.forge.post(turn.task, note));
  await turn.update({ unsent: undefined });
}

export async function askBot(turn: Turn, { head }: Change): Promise<void> {
  const { source, policy, observer, clock, emit } = turn.engine;
  const answer = await turn.write(async () => source.bot?.ask(turn.task));
  if (answer?.kind !== "refused") return turn.update({ botAsked: { head, at: clock.now() } });
  if (policy.review === "copilot") throw new UserError(answer.why, answer.next);
  observer.dismissBot();
  emit({ type: "notice", level: "debug", text: `${answer.why} Ralph's own review serves for this run.` });
}
