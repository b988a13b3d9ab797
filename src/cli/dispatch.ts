import { Cli, type Command } from "clipanion";
import { paintFor } from "../ui/terminal/style.ts";
import type { Io } from "../io.ts";
import type { CliContext } from "./command.ts";
import { commands } from "./commands/index.ts";
import { commandHelp, definitionOf } from "./help.ts";
import { Interruption } from "./interruption.ts";
import { overview } from "./overview.ts";

const HELP_FLAGS = ["--help", "-h"];

/** Runs the command that the line names, and returns the exit code. Errors are printed here and nowhere else. */
export async function dispatch(argv: string[], io: Io): Promise<number> {
  const interruption = new Interruption(io.stderr);
  const context: CliContext = { ...io, colorDepth: 1, interruption: () => interruption.listen() };
  let command: Command<CliContext> | undefined;
  try {
    const help = await helpFor(argv, io);
    if (help !== undefined) {
      io.stdout.write(help);
      return 0;
    }
    command = await parse(argv, context);
    return await command.validateAndExecute();
  } catch (error) {
    const { reportFailure } = await import("./failure.ts");
    return reportFailure(error, { io, command, interrupted: interruption.reason });
  } finally {
    interruption.close();
  }
}

const named = (word?: string): typeof commands =>
  commands.filter(({ paths }) => paths?.some(([first]) => first !== undefined && first === word));

/** The arguments that can be flags: those before `--`. */
const beforeOperands = (argv: string[]): string[] => (argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv);

async function helpFor(argv: string[], { stdout, env }: Io): Promise<string | undefined> {
  const asked = argv[0] === "help" || beforeOperands(argv).some((word) => HELP_FLAGS.includes(word));
  if (!asked) return undefined;
  const words = argv.filter((word) => word !== "help" && !HELP_FLAGS.includes(word));
  const paint = paintFor(stdout, env);
  const [command] = words.flatMap(named);
  if (command) return commandHelp(definitionOf(command), paint);
  if (!words[0] || words[0].startsWith("-")) return overview(paint);
  throw (await import("./usage-errors.ts")).unknownCommand(words[0], commands);
}

async function parse(argv: string[], context: CliContext): Promise<Command<CliContext>> {
  // Compiling the grammar of every command would take longer than the rest of start-up.
  const candidates = named(argv[0]);
  // The default command would take a mistyped one for its operand.
  if (argv[0] && !argv[0].startsWith("-") && candidates.length === 0) {
    throw (await import("./usage-errors.ts")).unknownCommand(argv[0], commands);
  }
  try {
    return Cli.from(candidates.length > 0 ? candidates : commands, { binaryName: "ralph" }).process(argv, context);
  } catch (error) {
    const { explainMistake } = await import("./usage-errors.ts");
    throw explainMistake(error, beforeOperands(argv), commands);
  }
}
