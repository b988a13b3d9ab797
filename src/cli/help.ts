import { Cli, type CommandClass, type Definition } from "clipanion";
import type { CliContext } from "./command.ts";

export type RalphCommand = CommandClass<CliContext>;

export const cliOf = (commands: RalphCommand | RalphCommand[]): Cli<CliContext> =>
  Cli.from(commands, { binaryName: "ralph", enableColors: false });

export const commandName = ({ paths }: RalphCommand): string => paths?.[0]?.[0] ?? "";

export function definitionOf(command: RalphCommand): Definition {
  const definition = cliOf(command).definition(command);
  if (!definition) throw new Error(`The command ${command.name} has no usage.`);
  return definition;
}

/** clipanion writes a flag's value as `#0`. The spaces that are replaced with it keep the columns aligned. */
export const commandHelp = (command: RalphCommand): string =>
  cliOf(command).usage(command, { detailed: true }).replaceAll(" #0   ", " VALUE");
