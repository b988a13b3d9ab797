/** The commands that steer a task or a run: hold, resume, revert and stop. */
import { Command, Option } from "clipanion";
import type { CommandContext } from "../../commands/context.ts";
import { chooseTask, type TaskName } from "../../providers/scope.ts";
import { CheckoutCommand } from "../command.ts";

/** A command on one task, which is an issue's number or the id of a task in the task files. */
abstract class TaskCommand extends CheckoutCommand {
  task = Option.String({ name: "TASK" });
  local = Option.Boolean("--local", false, { description: "TASK is in the task files, even if it is a number" });
  file = Option.String("--file", { description: "The task file or folder, if it is not ralph/prds" });
  label = Option.String("--label", { description: "The feature whose branch holds the task file or the merge" });

  protected taskName({ project }: CommandContext): TaskName {
    return chooseTask(this.task, this, project.config);
  }
}

export class HoldCommand extends TaskCommand {
  static override paths = [["hold"]];
  static override usage = Command.Usage({
    description: "Keep Ralph from a task until you resume it",
    details: "A call under way on the task stops within a poll, with its work saved.",
    examples: [
      ["Hold issue 12", '$0 hold 12 "Wait for the release"'],
      ["Hold a task of a PRD", "$0 hold PRD-0001/T-002"],
    ],
  });

  why = Option.String({ name: "WHY", required: false });

  async execute(): Promise<void> {
    const [{ holdTask }, context] = await this.open(import("../../commands/control/hold-and-resume.ts"));
    await holdTask(context, this.taskName(context), this.why?.trim() || undefined);
  }
}

export class ResumeCommand extends TaskCommand {
  static override paths = [["resume"]];
  static override usage = Command.Usage({
    description: "Answer a task's question, and lift its hold",
    details: "The agent reads the answer in its next call. This starts no run.",
    examples: [
      ["Answer the question on issue 12", '$0 resume 12 "Use the CSV format"'],
      ["Lift the hold on a task of a PRD", "$0 resume PRD-0001/T-002"],
    ],
  });

  answer = Option.String({ name: "ANSWER", required: false });

  async execute(): Promise<void> {
    const [{ resumeTask }, context] = await this.open(import("../../commands/control/hold-and-resume.ts"));
    await resumeTask(context, this.taskName(context), this.answer?.trim() || undefined);
  }
}

export class RevertCommand extends TaskCommand {
  static override paths = [["revert"]];
  static override usage = Command.Usage({
    description: "Undo a task's merge, and hold the task",
    details:
      "The revert passes the gate and the branch rules like any change, and calls no agent. Merged tasks that depend on the task are reverted with it. It lists them, and asks.",
    examples: [
      ["Take back the work on issue 12", "$0 revert 12"],
      ["Take back a task of a PRD, without being asked", "$0 revert PRD-0001/T-002 --yes"],
    ],
  });

  yes = Option.Boolean("-y,--yes", false, { description: "Do it without asking" });

  async execute(): Promise<number> {
    const [{ revertTask }, context] = await this.open(import("../../commands/control/revert.ts"));
    return revertTask(context, this.taskName(context), this);
  }
}

export class StopCommand extends CheckoutCommand {
  static override paths = [["stop"]];
  static override usage = Command.Usage({
    description: "End this checkout's run, with its work saved",
    details: "The run exits with 2, and the same command carries on from where it stopped.",
    examples: [
      ["Let the calls under way answer first", "$0 stop"],
      ["Stop at once", "$0 stop --now"],
    ],
  });

  now = Option.Boolean("--now", false, { description: "Do not wait for the calls under way" });

  async execute(): Promise<void> {
    const [{ stopRuns }, context] = await this.open(import("../../commands/control/stop.ts"));
    await stopRuns(context, this.now);
  }
}
