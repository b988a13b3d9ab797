import { Command, Option } from "clipanion";
import { TaskCommand } from "../task-command.ts";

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
    const [{ holdTask }, project] = await Promise.all([
      import("../../commands/control/hold-and-resume.ts"),
      this.project(),
    ]);
    await holdTask(project, this.request(project, this.why), this.context, this.context.interruption());
  }
}
