import { type Escalation, noProgress, unreported } from "../../model/progress.ts";
import type { Move } from "../route/step.ts";
import { openChange, publishedHead } from "../../model/task.ts";
import type { Turn } from "./context.ts";
import { outsideFault } from "./target-health.ts";

type EscalateStep = Extract<Move, { kind: "escalate" }>;

/** Hands the task to a person, with its work on its branch and a fresh budget for when they resume it. */
export async function escalate(turn: Turn, step: EscalateStep): Promise<void> {
  const { engine, task } = turn;
  const escalation = turn.progress.escalation ?? (await decide(turn, step));
  await pushSavedWork(turn);
  const { work, history } = turn.progress;
  await turn.write(() => engine.source.backlog.escalate(task, escalation, unreported(history)));
  await turn.replace({
    ...noProgress,
    work,
    history: history.map((call) => ({ ...call, reported: true })),
  });
  engine.emit({ type: "escalated", task: task.key, why: escalation.why, details: escalation.details });
}

async function decide(turn: Turn, { why, details, cause, id }: EscalateStep): Promise<Escalation> {
  const fault = cause && (await outsideFault(turn, cause, details));
  if (fault) {
    await turn.update({ attempts: {}, rounds: 0, failedGate: undefined, forgiven: turn.task.change?.notes.at(-1)?.id });
    throw fault;
  }
  const escalation = { id: id ?? turn.newId("escalation"), why, details };
  await turn.update({ escalation });
  return escalation;
}

/** An open change's branch holds only what passed the gate. Work that is not pushed stays on the local branch. */
async function pushSavedWork(turn: Turn): Promise<void> {
  const { engine, task } = turn;
  const { work } = turn.progress;
  if (work?.mode !== "implement" || openChange(task) || work.onto !== publishedHead(task)) return;
  if (await engine.workspace.findLeak(await engine.repository.read(work.commit), "")) return;
  await turn.write(() => engine.source.forge.push(task, work.commit));
}
