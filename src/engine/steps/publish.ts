import { readSubject } from "../../model/answer.ts";
import type { OwnNote, Work } from "../../model/progress.ts";
import { type Commit, openChange, publishedHead } from "../../model/task.ts";
import type { Turn } from "./context.ts";
import { sendBack, verify } from "./finalize-commit.ts";
import { saveDraft, startingPoint } from "./starting-point.ts";

/** Gates finished work, pushes it, and opens the change or answers its findings. */
export async function publish(turn: Turn, finished: Work): Promise<void> {
  const { engine, task } = turn;
  const { repository, source } = engine;
  const [change, head] = [openChange(task), publishedHead(task)];
  const pushed = finished.sealed && head !== undefined && (await repository.contains(head, finished.commit));
  // Another runner has opened a change of its own, or the change that this was to mend has gone.
  const overtaken = finished.mode === "implement" ? change && !pushed : !change;
  if (overtaken) return turn.shelveWork();

  const current = pushed ? finished : await catchUp(turn, finished);
  // What an open change holds already gets its gate before it lands.
  const work = pushed && change ? current : current && (await verify(turn, current));
  if (!work) return;
  if (!change && (await repository.changedPaths(task.target.head, work.commit)).length === 0) {
    await turn.write(() => source.backlog.close(task));
    return engine.store.remove(task.key);
  }
  if (!pushed && !(await push(turn, work.commit))) return;

  const { body } = readSubject(work.summary);
  if (!change) await turn.write(() => source.forge.open(task, body));
  await turn.update({ work: undefined, attempts: {}, rounds: 0, unsent: response(turn, work, body) });
}

/** False where the branch has moved or the forge refuses. */
export async function push(turn: Turn, commit: Commit): Promise<boolean> {
  const pushed = await turn.write(() => turn.engine.source.forge.push(turn.task, commit));
  if (pushed.kind === "refused") {
    await turn.update({ escalation: { id: turn.newId("escalation"), why: pushed.why, details: pushed.next } });
  }
  return pushed.kind === "done";
}

/** Merges in what people pushed to the branch while the agent worked. */
async function catchUp(turn: Turn, work: Work): Promise<Work | undefined> {
  const { engine, task } = turn;
  const head = publishedHead(task);
  if (head === undefined || (head === work.onto && head !== work.commit)) return work;
  const start = await startingPoint(engine.repository, { work, head, target: task.target.head, withTarget: false });
  const paths = start.conflicts.map(({ path }) => path);
  const saved = await saveDraft(engine.repository, start, task.name);
  const merged = { ...work, ...saved, onto: head, conflicts: [...work.conflicts, ...paths] };
  if (paths.length === 0) return merged;
  return sendBack(turn, merged, {
    cause: "refused",
    text: "Someone pushed to the branch, and their commits conflict.",
  });
}

function response(turn: Turn, work: Work, text: string): OwnNote | undefined {
  if (work.mode !== "fix" && work.mode !== "fix-bot") return undefined;
  const { commit, answers, onto } = work;
  const bot = work.mode === "fix-bot";
  return { kind: "response", id: turn.newId("response"), commit, answers, changed: commit !== onto, bot, text };
}
