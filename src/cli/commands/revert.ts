import { Command, Option } from "clipanion";
import { TaskCommand } from "../task-command.ts";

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
    const [{ revertTask }, project] = await Promise.all([import("../../commands/control/revert.ts"), this.project()]);
    const { name, cwd } = this.request(project, undefined);
    return revertTask(project, { name, cwd, yes: this.yes }, this.context, this.context.interruption());
  }
}
