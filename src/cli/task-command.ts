import { Option } from "clipanion";
import type { ControlRequest } from "../commands/control/hold-and-resume.ts";
import type { Project } from "../config/project.ts";
import { chooseTask } from "../providers/scope.ts";
import { CheckoutCommand } from "./command.ts";

/** A command on one task, which is an issue's number or the id of a task in the task files. */
export abstract class TaskCommand extends CheckoutCommand {
  task = Option.String({ name: "TASK" });
  local = Option.Boolean("--local", false, { description: "TASK is in the task files, even if it is a number" });
  file = Option.String("--file", { description: "The task file or folder, if it is not ralph/prds" });
  label = Option.String("--label", { description: "The feature whose branch holds the task file or the merge" });

  request({ config }: Project, text: string | undefined): ControlRequest {
    return { name: chooseTask(this.task, this, config), text: text?.trim() || undefined, cwd: this.cwd };
  }
}
