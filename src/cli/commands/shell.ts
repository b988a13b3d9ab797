import { Command, Option } from "clipanion";
import { CheckoutCommand } from "../command.ts";

export class ShellCommand extends CheckoutCommand {
  static override paths = [["shell"]];
  static override usage = Command.Usage({
    description: "Open a shell in the sandbox, to see what the agent and the gate see",
    details: "It starts in a throw-away copy of the checked-out commit. Files that you change are kept on a branch.",
    examples: [
      ["Look around", "$0 shell"],
      ["Try the project's commands as Ralph runs them", "$0 shell -- sh -c 'npm ci && npm test'"],
    ],
  });

  argv = Option.Rest({ name: "COMMAND" });

  async execute(): Promise<number> {
    const [{ runShell }, context] = await this.open(import("../../commands/shell.ts"));
    return runShell(context, this.argv);
  }
}
