import { Builtins, Cli } from "clipanion";
import { UserError } from "../errors.ts";
import type { Context, Io } from "./command.ts";
import { commands } from "./commands/index.ts";

export async function runCli(argv: string[], io: Io): Promise<number> {
  const cli = Cli.from<Context>([...commands, Builtins.HelpCommand], { binaryName: "ralph" });
  const context: Context = { ...io, colorDepth: 1, interruption: () => new AbortController().signal };
  try {
    const command = cli.process(argv, context);
    if (command.help) return await cli.run(command, context);
    return (await command.validateAndExecute()) ?? 0;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    io.stderr.write(`${error.message}\n${error.fix}\n`);
    return 1;
  }
}
