import { Cli, type CommandClass, type Definition } from "clipanion";
import type { Paint } from "../ui/terminal/style.ts";
import type { CliContext } from "./command.ts";
import { page, type Row, table, wrap } from "./page.ts";

export const nameOf = ({ paths = [] }: CommandClass<CliContext>): string =>
  paths.find((path) => path.length > 0)?.join(" ") ?? "";

export function definitionOf(command: CommandClass<CliContext>): Definition {
  const definition = Cli.from(command, { binaryName: "ralph" }).definition(command);
  if (!definition) throw new Error(`The command ${command.name} has no usage.`);
  const path = `ralph ${nameOf(command)}`;
  // clipanion's own wrapping of the details breaks paragraphs apart.
  const { details } = command.usage ?? {};
  return { ...definition, path, details, usage: definition.usage.replace(definition.path, path) };
}

export function commandHelp(definition: Definition, paint: Paint): string {
  const { path, usage, description = "", details = "", options, examples = [] } = definition;
  const flags = options.map(({ nameSet, definition: written, description: about = "" }): Row => {
    const names = nameSet.toSorted((a, b) => a.length - b.length).join(", ");
    return [written.includes("#") ? `${names} <value>` : names, about];
  });
  return page(
    [description, ...details.split(/\n\s*\n/)]
      .map((paragraph) => wrap(paragraph))
      .filter(Boolean)
      .join("\n\n"),
    [
      ["Usage", `  ${flags.length > 0 ? usage.replace(path, `${path} [flags]`) : usage}`],
      ["Flags", table(flags)],
      ["Examples", examples.map(([about, line]) => `  # ${about.trim()}\n  ${line}`).join("\n\n")],
    ],
    paint,
  );
}
