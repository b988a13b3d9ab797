import { Command, Option } from "clipanion";
import { DraftingCommand } from "../planning-command.ts";

export class BootstrapCommand extends DraftingCommand {
  static override paths = [["bootstrap"]];
  static override usage = Command.Usage({
    description: "Draft a constitution, AGENTS.md and first PRDs from the code",
    details: "A file that the project has already is left alone. Nothing is written before you agree.",
    examples: [
      ["Get an existing repository ready", "$0 bootstrap"],
      ["Say what matters now", '$0 bootstrap --context "We want to release 1.0 in May"'],
    ],
  });

  brief = Option.String("--context", { description: "What the agent should know" });

  async execute(): Promise<void> {
    const { bootstrap } = await import("../../planning/flows/bootstrap.ts");
    await this.withPlanningContext((context) => bootstrap(context, this.brief));
  }
}
