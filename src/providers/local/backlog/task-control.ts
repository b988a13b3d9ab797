import type { Project } from "../../../config/project.ts";
import { UserError } from "../../../errors.ts";
import type { TaskControl } from "../../../model/task-control.ts";
import type { Task } from "../../../model/task.ts";
import { openLocalContext } from "../forge/context.ts";
import { refuseFatal } from "./catalog.ts";
import { select } from "./find.ts";
import { filesOnDisk, keptOutOfGit, locate } from "./location.ts";
import { openTaskFiles, type TaskFileOptions } from "./open.ts";
import { readCatalog, TaskFileReader } from "./task-file-reader.ts";
import { TaskFileWriter } from "./task-file-writer.ts";

/** Holds and resumes one task of the task files. Unlike a run, it commits none of the user's own edits. */
export async function openTaskControl(
  project: Project,
  { task: typed, ...options }: Pick<TaskFileOptions, "file" | "label" | "emit"> & { task: string },
): Promise<TaskControl> {
  const location = await locate(project.root, options.file);
  const paths = await filesOnDisk(project.root, location);
  const { plans, problems } = await readCatalog(project.root, location, paths);
  refuseFatal(problems);
  const selection = { ...options, tasks: [typed] };
  const [key] = select(plans, selection).named;
  if (!key)
    throw new UserError(`${typed} is a whole PRD.`, "Name one of its tasks. `ralph status --local` lists them.");
  const context = await openLocalContext(project, { label: options.label, write: true });
  const { git, instructions, records } = context;

  return {
    async read(): Promise<Task> {
      const task = await (await openTaskFiles(project, { ...selection, write: false })).backlog.read(key);
      if (!task) throw new UserError(`${typed} is not on ${context.target.name}.`, "Commit its file there first.");
      return task;
    },
    hold: (why) => instructions.update(key, ({ hold }) => ({ hold: why ?? hold ?? "" })),
    async resume(answer) {
      const text = answer && project.secrets.redact(answer);
      await instructions.update(key, ({ answers }) => ({
        hold: undefined,
        answers: text && text !== answers.at(-1) ? [...answers, text] : answers,
      }));
      if ((await records.load(key)).escalation?.holds) await records.lift(key);
      const reader = new TaskFileReader(git, project.root, location, await keptOutOfGit(git, paths));
      const outcome = await new TaskFileWriter(context, reader).unblock(key, text);
      if (outcome.kind === "refused") throw new UserError(outcome.why, outcome.next);
    },
  };
}
