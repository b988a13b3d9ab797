import { Command, Option } from "clipanion";
import { CheckoutCommand } from "../command.ts";

export class DoctorCommand extends CheckoutCommand {
  static override paths = [["doctor"]];
  static override usage = Command.Usage({
    description: "Check that all is ready for a run",
    details: `
      Checks git, the settings, the modes, the GitHub token and repository (or the task files), the sandbox and each
      agent, and says how to mend what is wrong. It calls no model, and exits with 1 if a check fails.
    `,
    examples: [
      ["Check this project", "$0 doctor"],
      ["Feed a script", "$0 doctor --json"],
    ],
  });

  json = Option.Boolean("--json", false, { description: "Print JSON" });

  async execute(): Promise<number> {
    const { doctor } = await import("../../commands/doctor/doctor.ts");
    const { json, context, cwd } = this;
    return doctor({ json }, { ...context, cwd });
  }
}
