import { Command, Option } from "clipanion";
import { systemClock } from "../../clock.ts";
import { CheckoutCommand } from "../command.ts";

export class LogCommand extends CheckoutCommand {
  static override paths = [["log"]];
  static override usage = Command.Usage({
    description: "List past runs, or tell one task's whole story",
    details: "A task's story has every prompt, answer, gate output and verdict, and why each step was chosen.",
    examples: [
      ["List the runs", "$0 log"],
      ["Read the story of issue 12", "$0 log 12"],
      ["Follow the run that is going", "$0 log --follow"],
    ],
  });

  task = Option.String({ name: "TASK", required: false });
  follow = Option.Boolean("-f,--follow", false, {
    description: "Keep printing until the task is done or the run ends",
  });
  run = Option.String("--run", { description: "Show only the run with this id" });

  async execute(): Promise<number> {
    const [{ showLog }, { stateDir }] = await Promise.all([import("../../ui/log.ts"), this.project()]);
    const { task, follow, run, context } = this;
    await showLog(stateDir, context, { task, follow, run, clock: systemClock, signal: context.interruption() });
    return 0;
  }
}
