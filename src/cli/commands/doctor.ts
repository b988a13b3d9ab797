import { Command, Option } from "clipanion";
import { CheckoutCommand } from "../command.ts";

export class DoctorCommand extends CheckoutCommand {
  static override paths = [["doctor"]];
  static override usage = Command.Usage({
    description: "Check that all is ready for a run",
    details: `
      Checks git, the settings, the modes, the GitHub token and repository (or the task files), the sandbox, each
      agent and the project's tools. It then runs setup and the gate on the target, in the sandbox, and says how to mend
      what is wrong. It calls no model, and exits with 1 if a check fails.
    `,
    examples: [
      ["Check this project", "$0 doctor"],
      ["Feed a script", "$0 doctor --json"],
    ],
  });

  json = Option.Boolean("--json", false, { description: "Print JSON" });
  quick = Option.Boolean("--quick", false, { description: "Do not run setup and the gate" });

  async execute(): Promise<number> {
    const { doctor } = await import("../../commands/doctor/doctor.ts");
    return doctor(this, this.io, this.context.interruption);
  }
}
