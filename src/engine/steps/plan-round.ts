import { bound } from "../../text/bound.ts";
import { readReport } from "../../model/answer.ts";
import { DIFF_LIMIT } from "../../model/prompt.ts";
import type { Turn } from "./context.ts";
import { charged, consult, MESSAGE_LIMIT, recordFailure } from "./agent-call.ts";

/** Has the agent plan the next round of a prompt. */
export async function plan(turn: Turn): Promise<void> {
  const { engine, task } = turn;
  const { work, history, attempts } = turn.progress;
  const facts = {
    brief: await engine.source.backlog.brief(task),
    diff: work && (await engine.repository.diff(task.target.head, work.commit, DIFF_LIMIT)),
    history,
  };
  const answer = await charged(turn, "plan", () => consult(turn, "plan", work?.commit ?? task.target.head, facts));
  if (answer.kind === "failed") return recordFailure(turn, "plan", { cause: answer.cause, text: answer.why });
  await turn.update({
    plan: bound(readReport(answer.message).text, MESSAGE_LIMIT),
    attempts: { ...attempts, plan: 0 },
  });
}
