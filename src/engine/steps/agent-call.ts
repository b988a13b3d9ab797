import { messageOf } from "../../errors.ts";
import { LimitReached } from "../budget.ts";
import type { Answer } from "../../model/ports.ts";
import { type Activity, type Failure, withAttempt } from "../../model/progress.ts";
import type { LoopMode, PromptFacts } from "../../model/prompt.ts";
import type { Commit } from "../../model/task.ts";
import { bound } from "../../text/bound.ts";
import type { Turn } from "./context.ts";
import { withSignals } from "../../signals.ts";

export interface Question {
  mode: LoopMode;
  facts: Omit<PromptFacts, "task">;
  readOnly: boolean;
  cwd: string;
}

/** An agent's words are stored, posted and shown to later calls. */
export const MESSAGE_LIMIT = 20_000;

/** One iteration. */
export async function callAgent(turn: Turn, { mode, facts, readOnly, cwd }: Question): Promise<Answer> {
  const { agent, allowance, prompts, emit } = turn.engine;
  const { key: task, id } = turn.task;
  const prompt = await prompts.render(mode, { ...facts, task: turn.task });
  turn.grip.signal.throwIfAborted();
  const ration = allowance.take(task);
  const { call } = ration;
  emit({ type: "call-started", task, call, mode, prompt });
  try {
    const answer = await withSignals([turn.grip.signal, allowance.signal], (signal) =>
      agent.call({
        mode,
        task: id,
        role: mode === "review" ? "reviewer" : "author",
        readOnly,
        prompt,
        cwd,
        maxDollars: ration.dollars,
        signal,
        onAction: (action) => emit({ type: "agent-acted", task, call, action }),
        onUsage(name, usage) {
          ration.spend(usage.dollars ?? 0);
          emit({ type: "agent-used", task, call, agent: name, usage });
        },
      }),
    );
    allowance.enforce();
    // A CLI that held itself to its part of the budget has not failed at the task.
    if (answer.kind === "failed" && ration.isSpent()) throw new LimitReached("The call spent its part of --max-cost.");
    const answered = answer.kind === "answered";
    emit({ type: "call-ended", task, call, answered, message: answered ? answer.message : answer.why });
    return answer;
  } catch (error) {
    emit({ type: "call-ended", task, call, answered: false, message: messageOf(error) });
    throw error;
  } finally {
    ration.end();
  }
}

/** Counts the attempt first, so that a crash uses it, and gives it back if Ralph itself ends the call. */
export async function charged<T>(turn: Turn, activity: Activity, attempt: () => Promise<T>): Promise<T> {
  const { attempts } = turn.progress;
  await turn.update({ attempts: { ...attempts, [activity]: (attempts[activity] ?? 0) + 1 } });
  try {
    return await attempt();
  } catch (error) {
    await turn.update({ attempts });
    throw error;
  }
}

/** Asks for an opinion on a commit. Whatever the agent does to the files is dropped. */
export async function consult(turn: Turn, mode: LoopMode, commit: Commit, facts: Question["facts"]): Promise<Answer> {
  const { repository, workspace } = turn.engine;
  const { tree } = await repository.read(commit);
  return workspace.use(tree, async (worktree) => {
    await worktree.checkout({ tree, parents: [commit] });
    return callAgent(turn, { mode, facts, readOnly: true, cwd: worktree.path });
  });
}

/** Records a call that gave nothing to go on with. */
export async function recordFailure(turn: Turn, mode: Activity, { cause, text }: Failure): Promise<void> {
  const failure = { cause, text: bound(text, MESSAGE_LIMIT) };
  const attempt = { at: turn.engine.clock.now(), mode, summary: "", failure };
  await turn.update({ history: withAttempt(turn.progress.history, attempt) });
}
