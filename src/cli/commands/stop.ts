import { Command, Option } from "clipanion";
import { CheckoutCommand } from "../command.ts";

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
    const [{ stopRuns }, { stateDir }] = await Promise.all([import("../../commands/control/stop.ts"), this.project()]);
    await stopRuns(stateDir, { now: this.now }, this.context, this.context.interruption());
  }
}
