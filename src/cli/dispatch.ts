import type { Command } from "clipanion";
import { fetchThroughCompanyProxy } from "../config/company-proxy.ts";
import type { Io } from "../io.ts";
import type { CliContext } from "./command.ts";
import { commands } from "./commands/index.ts";
import { StatusCommand } from "./commands/status.ts";
import { cliOf, commandHelp, commandName, type RalphCommand } from "./help.ts";
import { Interruption } from "./interruption.ts";
import { OVERVIEW } from "./overview.ts";
import { unknownCommand, usageError } from "./usage-errors.ts";

/** Runs the command that the line names, and returns the exit code. Errors are printed here and nowhere else. */
export async function dispatch(argv: string[], io: Io): Promise<number> {
  const interruption = new Interruption(io.stderr);
  const context: CliContext = { ...io, colorDepth: 1, interruption: () => interruption.listen() };
  let command: Command<CliContext> | undefined;
  try {
    if (argv[0] === "help" || beforeOperands(argv).some(isHelpFlag)) {
      const topic = findCommand(argv.filter((word) => word !== "help" && !isHelpFlag(word)));
      io.stdout.write(topic ? commandHelp(topic) : OVERVIEW);
      return 0;
    }
    command = parse(argv, context);
    await fetchThroughCompanyProxy(io.env);
    return await command.validateAndExecute();
  } catch (error) {
    const { reportFailure } = await import("./failure.ts");
    return reportFailure(error, { io, command, interrupted: interruption.reason });
  } finally {
    interruption.close();
  }
}

const isHelpFlag = (word: string): boolean => word === "--help" || word === "-h";

/** The arguments that can be flags: those before `--`. */
const beforeOperands = (argv: string[]): string[] => (argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv);

/** Throws for a mistyped command, which `status`, the default command, would otherwise take for its FILE. */
function findCommand(argv: string[]): RalphCommand | undefined {
  const named = (word: string): RalphCommand | undefined => commands.find((command) => commandName(command) === word);
  const [first] = argv;
  if (first && !first.startsWith("-") && !named(first)) throw unknownCommand(first, commands.map(commandName));
  return argv.map(named).find(Boolean);
}

function parse(argv: string[], context: CliContext): Command<CliContext> {
  const command = findCommand(argv) ?? StatusCommand;
  // Compiling every command's grammar is slow. Only a line that starts with a flag needs it: in `--label run`, the
  // word "run" is no command.
  const candidates = argv[0]?.startsWith("-") ? commands : command;
  try {
    return cliOf(candidates).process(argv, context);
  } catch {
    throw usageError(beforeOperands(argv), command);
  }
}
