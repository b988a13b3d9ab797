import { UserError } from "../../errors.ts";
import { Git } from "../../git/git.ts";
import type { TaskControl } from "../../model/task-control.ts";
import type { Task } from "../../model/task.ts";
import { openTaskControl } from "../../providers/open.ts";
import type { TaskName } from "../../providers/scope.ts";
import { inline } from "../../ui/terminal/style.ts";
import type { CommandContext } from "../context.ts";

/** In characters. A longer reason or answer would be cut short in a comment or a prompt. */
const TEXT_LIMIT = 15_000;

/** Checks the request, and that its task is open, before anything is written. */
async function openTask(context: CommandContext, name: TaskName, text = ""): Promise<[TaskControl, Task]> {
  if (text.length > TEXT_LIMIT) {
    const fix = "Shorten it, or put it into the task's own text.";
    throw new UserError(`The text has ${text.length} characters, and the limit is ${TEXT_LIMIT}.`, fix);
  }
  const control = await openTaskControl(name, context.io.cwd, {
    ...context,
    git: new Git(context.project),
    write: true,
  });
  const task = await control.read();
  if (task.closed) throw new UserError(`${task.name} is closed.`, "Reopen it first.");
  return [control, task];
}

const printLines = ({ print, project }: CommandContext, lines: string[]): void =>
  // `inline` shortens a line, and a secret that is cut in half would no longer be recognised.
  lines.forEach((line) => print(inline(project.secrets.redact(line))));

export async function holdTask(context: CommandContext, task: TaskName, why?: string): Promise<void> {
  const [control] = await openTask(context, task, why);
  await control.hold(why);
  const { name, hold } = await control.read();
  const next = hold?.kind === "person" ? [`Next: ${hold.next}`] : [];
  printLines(context, [`${name} is on hold. A call under way on it stops, with its work saved.`, ...next]);
}

export async function resumeTask(context: CommandContext, task: TaskName, answer?: string): Promise<void> {
  const [control, before] = await openTask(context, task, answer);
  await control.resume(answer);
  const { name, hold, omissions = [] } = await control.read();
  const resumed = "is resumed. A run that is under way, or the next one, goes on with it.";
  const outcome = hold
    ? [`${name} still waits. ${hold.why}`, ...("next" in hold && hold.next ? [`Next: ${hold.next}`] : [])]
    : [`${name} ${before.hold ? resumed : "was not on hold."}`];
  printLines(context, [...(answer ? ["The agent will read your answer."] : []), ...outcome, ...omissions]);
}
