import { Command, Option } from "clipanion";
import { CheckoutCommand } from "../command.ts";

export class LogCommand extends CheckoutCommand {
  static override paths = [["log"]];
  static override usage = Command.Usage({
    description: "List past runs, or tell one task's story",
    details: "A task's story says on about one screen what changed, what went wrong on the way, and how it ended.",
    examples: [
      ["List the runs", "$0 log"],
      ["Read the story of issue 12", "$0 log 12"],
      ["Read its prompts and transcripts too", "$0 log 12 --full"],
      ["Follow the run that is going", "$0 log --follow"],
    ],
  });

  task = Option.String({ name: "TASK", required: false });
  follow = Option.Boolean("-f,--follow", false, {
    description: "Keep printing until the task is done or the run ends",
  });
  full = Option.Boolean("--full", false, {
    description: "Leave nothing out: every prompt, transcript and diff of a task, or every run",
  });
  run = Option.String("--run", { description: "Show only the run with this id" });

  async execute(): Promise<void> {
    const [{ showLog }, { project, io, clock, signal }] = await this.open(import("../../ui/log.ts"));
    const { task, follow, full, run } = this;
    await showLog(project.stateDir, io, { task, follow, full, run, clock, signal });
  }
}
