import { createRequire } from "node:module";
import { Command } from "clipanion";
import type { Context } from "../command.ts";

export class VersionCommand extends Command<Context> {
  static override paths = [["version"]];
  static override usage = Command.Usage({
    description: "Print Ralph's version",
    examples: [["The flag does the same", "$0 --version"]],
  });

  async execute(): Promise<void> {
    const { version } = createRequire(import.meta.url)("../../../package.json") as { version: string };
    this.context.stdout.write(`ralph ${version}\n`);
  }
}
