import { messageOf } from "../../errors.ts";
import { LimitReached } from "../budget.ts";
import type { AgentAnswer } from "../../model/ports/agent.ts";
import { type Activity, type Failure, unreported, withAttempt } from "../../model/progress.ts";
import type { LoopMode, PromptFacts } from "../../model/prompt.ts";
import type { Commit } from "../../model/task.ts";
import { bound } from "../../text/bound.ts";
import type { StepContext, WorktreePorts } from "./context.ts";
import { reviewersFiles } from "./reviewers-files.ts";
import { withSignals } from "../../signals.ts";

export type AgentPorts = "agent" | "prompts" | "budget" | "memory";

export interface CallRequest {
  mode: LoopMode;
  facts: Omit<PromptFacts, "task">;
  readOnly: boolean;
  cwd: string;
}

/** In characters. An agent's words are stored, posted and shown to later calls, so they need a bound. */
export const MESSAGE_LIMIT = 20_000;

/** Makes one agent call, within the run's budget. */
export async function callAgent(
  context: StepContext<AgentPorts>,
  { mode, facts, readOnly, cwd }: CallRequest,
): Promise<AgentAnswer> {
  const { agent, budget, prompts, memory, emit } = context.ports;
  const { key: task, id } = context.task;
  const gate = memory.target.gateOn(context.task.target.head, context.ports.clock.now());
  const targetFailure = gate.state === "failed" ? gate.output : undefined;
  const prompt = await prompts.render(mode, { ...facts, task: context.task, targetFailure });
  context.lock.signal.throwIfAborted();
  const callBudget = budget.take();
  const { call } = callBudget;
  emit({ type: "call-started", task, call, mode, prompt });
  try {
    const answer = await withSignals([context.lock.signal, budget.signal], (signal) =>
      agent.call({
        mode,
        task: id,
        role: mode === "review" ? "reviewer" : "author",
        readOnly,
        prompt,
        attachments: facts.brief.attachments,
        cwd,
        maxDollars: callBudget.dollars,
        failedAgents: unreported(context.progress.history).flatMap(({ failure }) => failure?.agent ?? []),
        signal,
        onAction: (action) => emit({ type: "agent-acted", task, call, action }),
        onRefusedHosts: (hosts) => emit({ type: "hosts-refused", task, hosts, by: "the agent" }),
        onUsage(name, usage) {
          if (usage.dollars !== undefined) callBudget.spend(usage.dollars);
          emit({ type: "agent-used", task, call, agent: name, usage });
        },
      }),
    );
    budget.enforce();
    // A CLI that held itself to its part of the budget has not failed at the task.
    if (answer.kind === "failed" && callBudget.isSpent())
      throw new LimitReached("The call spent its part of --max-cost.");
    const answered = answer.kind === "answered";
    emit({ type: "call-ended", task, call, answered, message: answered ? answer.message : answer.why });
    return answer;
  } catch (error) {
    emit({ type: "call-ended", task, call, answered: false, message: messageOf(error) });
    throw error;
  } finally {
    callBudget.end({ cutOff: context.lock.signal.aborted });
  }
}

/** Counts the attempt first, so that a crash uses it, and gives it back if Ralph itself ends the call. */
export async function asAttempt<T>(context: StepContext, activity: Activity, attempt: () => Promise<T>): Promise<T> {
  const { attempts } = context.progress;
  await context.update({ attempts: { ...attempts, [activity]: (attempts[activity] ?? 0) + 1 } });
  try {
    return await attempt();
  } catch (error) {
    await context.update({ attempts });
    throw error;
  }
}

/** Asks for an opinion on a commit. Whatever the agent does to the files is dropped. */
export async function askAgent(
  context: StepContext<AgentPorts | WorktreePorts>,
  mode: LoopMode,
  commit: Commit,
  facts: CallRequest["facts"],
): Promise<AgentAnswer> {
  const { repository, workspace } = context.ports;
  const { draft, replaced } =
    mode === "review"
      ? await reviewersFiles(repository, context.task.target.head, commit)
      : { draft: { tree: (await repository.read(commit)).tree, parents: [commit] }, replaced: [] };
  return workspace.use(draft.tree, async (worktree) => {
    await worktree.checkout(draft);
    return callAgent(context, { mode, facts: { ...facts, replaced }, readOnly: true, cwd: worktree.path });
  });
}

/** Records a call that gave nothing to go on with. */
export async function recordFailure(context: StepContext, mode: Activity, failed: Failure): Promise<void> {
  const failure = { ...failed, text: bound(failed.text, MESSAGE_LIMIT) };
  const attempt = { at: context.ports.clock.now(), mode, summary: "", failure };
  await context.update({ history: withAttempt(context.progress.history, attempt) });
}
