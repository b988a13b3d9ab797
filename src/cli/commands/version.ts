import { Command } from "clipanion";
import type { CliContext } from "../command.ts";
import { versionLine } from "../overview.ts";

export class VersionCommand extends Command<CliContext> {
  static override paths = [["version"]];
  static override usage = Command.Usage({
    description: "Print Ralph's version",
    examples: [["The flag does the same", "$0 --version"]],
  });

  async execute(): Promise<void> {
    this.context.stdout.write(versionLine());
  }
}
