import { Command, Option } from "clipanion";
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
    const { file, label, local, json, cwd, context } = this;
    const [{ showStatus }, { chooseScope }, project] = await Promise.all([
      import("../../commands/status/status.ts"),
      import("../../providers/scope.ts"),
      this.project(),
    ]);
    const scope = chooseScope({ argument: file, local: local || file !== undefined, label }, project.config);
    await showStatus(project, { scope, cwd, json }, context, context.interruption());
  }
}
