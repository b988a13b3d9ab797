import { Command, Option } from "clipanion";
import { TaskCommand } from "../task-command.ts";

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
    const [{ resumeTask }, project] = await Promise.all([
      import("../../commands/control/hold-and-resume.ts"),
      this.project(),
    ]);
    await resumeTask(project, this.request(project, this.answer), this.context, this.context.interruption());
  }
}
