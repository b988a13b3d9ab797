import { type Escalation, noProgress, unreported } from "../../model/progress.ts";
import type { ActiveStep } from "../route/step.ts";
import { openChange, publishedHead } from "../../model/task.ts";
import type { StepContext, WorktreePorts } from "./context.ts";
import { pushWork } from "./publish.ts";
import { type DiagnosisPorts, outsideFault } from "./target-health.ts";

type EscalateStep = Extract<ActiveStep, { kind: "escalate" }>;

/** Hands the task to a person, with its work on its branch and a fresh budget for when they resume it. */
export async function escalate(
  context: StepContext<DiagnosisPorts | "backlog" | "forge">,
  step: EscalateStep,
): Promise<void> {
  const { ports, task } = context;
  const escalation = context.progress.escalation ?? (await decide(context, step));
  await pushSavedWork(context);
  const { work, basis, history } = context.progress;
  await context.write(() => ports.backlog.escalate(task, escalation, unreported(history)));
  await context.replace({
    ...noProgress,
    work,
    basis,
    history: history.map((call) => ({ ...call, reported: true })),
  });
  ports.emit({ type: "escalated", task: task.key, why: escalation.why, details: escalation.details });
}

async function decide(
  context: StepContext<DiagnosisPorts>,
  { why, details, cause, id }: EscalateStep,
): Promise<Escalation> {
  const fault = cause && (await outsideFault(context, cause, details));
  if (fault) {
    await context.update({
      attempts: {},
      rounds: 0,
      failedGate: undefined,
      forgiven: context.task.change?.notes.at(-1)?.id,
    });
    throw fault;
  }
  const escalation = { id: id ?? context.newId("escalation"), why, details };
  await context.update({ escalation });
  return escalation;
}

/** An open change's branch holds only what passed the gate. Work that is not pushed stays on the local branch. */
async function pushSavedWork(context: StepContext<WorktreePorts | "forge">): Promise<void> {
  const { ports, task } = context;
  const { work } = context.progress;
  if (work?.mode !== "implement" || openChange(task) || work.onto !== publishedHead(task)) return;
  if (await ports.workspace.findLeak(await ports.repository.read(work.commit), "")) return;
  if ((await pushWork(context, work)).kind === "done") await context.update({ work: { ...work, onto: work.commit } });
}
