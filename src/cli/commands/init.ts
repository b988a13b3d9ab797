import { Command, Option } from "clipanion";
import { CheckoutCommand } from "../command.ts";

export class InitCommand extends CheckoutCommand {
  static override paths = [["init"]];
  static override usage = Command.Usage({
    description: "Set a project up",
    details: `
      Asks for each setting, offering what it detects, and writes ralph.toml. An existing file keeps its other settings
      and its comments.

      Each of --modes, --actions and --devcontainer writes only its own files and overwrites none. With --yes,
      ralph.toml is written too.
    `,
    examples: [
      ["Answer a few questions", "$0 init"],
      ["Start an empty project", "$0 init --yes --language rust"],
      ["Run Ralph on GitHub Actions", "$0 init --actions"],
    ],
  });

  yes = Option.Boolean("-y,--yes", false, { description: "Ask nothing, and take what is detected" });
  language = Option.String("--language", {
    description: "Offer the usual commands for node, pnpm, yarn, bun, rust, go, python, java, gradle or make",
  });
  modes = Option.Boolean("--modes", false, { description: "Copy the prompts to ralph/modes for editing" });
  actions = Option.Boolean("--actions", false, { description: "Write a GitHub Actions workflow that runs Ralph" });
  devcontainer = Option.Boolean("--devcontainer", false, { description: "Write a devcontainer.json for the project" });

  async execute(): Promise<void> {
    const { init } = await import("../../commands/init/init.ts");
    await init(this, this.io);
  }
}
