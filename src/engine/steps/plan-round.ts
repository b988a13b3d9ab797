import { bound } from "../../text/bound.ts";
import { readReport } from "../../model/answer.ts";
import { diffUnlessLeaking } from "./announce-work.ts";
import type { StepContext, WorktreePorts } from "./context.ts";
import { type AgentPorts, asAttempt, askAgent, MESSAGE_LIMIT, recordFailure } from "./agent-call.ts";

/** Has the agent plan the next round of a prompt. */
export async function planRound(context: StepContext<AgentPorts | WorktreePorts | "backlog">): Promise<void> {
  const { ports, task } = context;
  const { work, history, attempts } = context.progress;
  const facts = {
    brief: await ports.backlog.brief(task),
    diff: work && (await diffUnlessLeaking(context, work, work.commit)),
    history,
  };
  const answer = await asAttempt(context, "plan", () =>
    askAgent(context, "plan", work?.commit ?? task.target.head, facts),
  );
  if (answer.kind === "failed")
    return recordFailure(context, "plan", { cause: answer.cause, text: answer.why, agent: answer.agent });
  await context.update({
    plan: bound(readReport(answer.message).text, MESSAGE_LIMIT),
    attempts: { ...attempts, plan: 0 },
  });
}
