import { Command, Option } from "clipanion";
import { chooseScope } from "../../providers/scope.ts";
import { CheckoutCommand } from "../command.ts";

export class StatusCommand extends CheckoutCommand {
  static override paths = [["status"], Command.Default];
  static override usage = Command.Usage({
    description: "Show each task, its pull request and its next step",
    details: "It changes nothing, and is what `ralph` alone does. With no GitHub remote, it shows the task files.",
    examples: [
      ["See what is next", "$0"],
      ["Follow one feature", "$0 status --label search"],
      ["List the PRDs in ralph/prds", "$0 status --local"],
      ["Feed a script", "$0 status --json"],
    ],
  });

  label = Option.String("--label", { description: "Only the feature with this name" });
  local = Option.Boolean("--local", false, { description: "Show task files: those in ralph/prds, or FILE" });
  json = Option.Boolean("--json", false, { description: "Print JSON" });
  file = Option.String({ name: "FILE", required: false });

  async execute(): Promise<void> {
    const { file, label, local, json } = this;
    const [{ showStatus }, context] = await this.open(import("../../commands/status/status.ts"));
    const scope = chooseScope({ argument: file, local: local || file !== undefined, label }, context.project.config);
    await showStatus(context, { scope, json });
  }
}
