import { systemClock as clock } from "../../clock.ts";
import type { Project } from "../../config/project.ts";
import { UserError } from "../../errors.ts";
import { Git } from "../../git/git.ts";
import type { Io } from "../../io.ts";
import type { TaskControl } from "../../model/task-control.ts";
import type { Task } from "../../model/task.ts";
import { openTaskControl } from "../../providers/open.ts";
import type { TaskName } from "../../providers/scope.ts";
import { inline } from "../../ui/terminal/style.ts";
import { printNotices } from "../run/notices.ts";

export interface ControlRequest {
  name: TaskName;
  /** The reason for a hold, or the answer. */
  text?: string;
  cwd: string;
}

/** In characters. It keeps the text whole in a comment and in a prompt. */
const TEXT_LIMIT = 15_000;

/** Checks the request, and that its task is open, before anything is written. */
async function open(
  project: Project,
  request: ControlRequest,
  io: Io,
  signal: AbortSignal,
): Promise<{ control: TaskControl; task: Task }> {
  const { name, text = "", cwd } = request;
  if (text.length > TEXT_LIMIT) {
    const fix = "Shorten it, or put it into the task's own text.";
    throw new UserError(`The text has ${text.length} characters, and the limit is ${TEXT_LIMIT}.`, fix);
  }
  const emit = printNotices(io.stderr, project.secrets);
  const control = await openTaskControl(name, cwd, {
    project,
    git: new Git(project),
    write: true,
    clock,
    emit,
    signal,
  });
  const task = await control.read();
  if (task.closed) throw new UserError(`${task.name} is closed.`, "Reopen it first.");
  return { control, task };
}

const print = (io: Io, { secrets }: Project, lines: string[]): void =>
  void io.stdout.write(lines.map((line) => `${inline(secrets.redact(line))}\n`).join(""));

export async function holdTask(project: Project, request: ControlRequest, io: Io, signal: AbortSignal): Promise<void> {
  const { control } = await open(project, request, io, signal);
  await control.hold(request.text);
  const { name, hold } = await control.read();
  const next = hold?.kind === "person" ? [`Next: ${hold.next}`] : [];
  print(io, project, [`${name} is on hold. A call under way on it stops, with its work saved.`, ...next]);
}

export async function resumeTask(
  project: Project,
  request: ControlRequest,
  io: Io,
  signal: AbortSignal,
): Promise<void> {
  const { control, task: before } = await open(project, request, io, signal);
  await control.resume(request.text);
  const { name, hold, omissions = [] } = await control.read();
  const outcome = hold
    ? [`${name} still waits. ${hold.why}`, ...("next" in hold && hold.next ? [`Next: ${hold.next}`] : [])]
    : [
        before.hold
          ? `${name} is resumed. A run that is under way, or the next one, goes on with it.`
          : `${name} was not on hold.`,
      ];
  print(io, project, [...(request.text ? ["The agent will read your answer."] : []), ...outcome, ...omissions]);
}
