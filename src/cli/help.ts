import { Cli, type CommandClass, type Definition } from "clipanion";
import type { Paint } from "../ui/terminal/style.ts";
import type { Context } from "./command.ts";

type Row = [string, string];

const WIDTH = 100;

export const nameOf = ({ paths = [] }: CommandClass<Context>): string =>
  paths.find((path) => path.length > 0)?.join(" ") ?? "";

export function definitionOf(command: CommandClass<Context>): Definition {
  const definition = Cli.from(command, { binaryName: "ralph" }).definition(command);
  if (!definition) throw new Error(`The command ${command.name} has no usage.`);
  const path = `ralph ${nameOf(command)}`;
  // clipanion's own wrapping of the details breaks paragraphs apart.
  const { details } = command.usage ?? {};
  return { ...definition, path, details, usage: definition.usage.replace(definition.path, path) };
}

/** One paragraph, whose lines after the first are indented. */
function wrap(text: string, indent = 0): string {
  const line = new RegExp(`\\S.{0,${WIDTH - indent - 1}}(?=\\s|$)|\\S+`, "g");
  return (
    text
      .replace(/\s+/g, " ")
      .trim()
      .match(line)
      ?.join(`\n${" ".repeat(indent)}`) ?? ""
  );
}

function table(rows: Row[]): string {
  const indent = Math.max(...rows.map(([name]) => name.length)) + 4;
  return rows.map(([name, about]) => `  ${name}`.padEnd(indent) + wrap(about, indent)).join("\n");
}

function page(introduction: string, sections: Row[], paint: Paint): string {
  const shown = sections.filter(([, body]) => body).map(([title, body]) => `${paint("bold", title)}\n${body}`);
  return `${[introduction, ...shown].join("\n\n")}\n`;
}

export function generalHelp(commands: CommandClass<Context>[], paint: Paint): string {
  const rows = commands.map((command): Row => [nameOf(command), command.usage?.description ?? ""]);
  const examples: Row[] = [
    ["ralph init", "Set this project up"],
    ["ralph", "See what is next"],
    ["ralph run", "Work through the backlog"],
    ["ralph help run", "Show a command's flags and examples"],
  ];
  return page(
    "Ralph works through a backlog unattended: a coding agent implements each task, and Ralph tests,\nreviews and merges it.",
    [
      ["Usage", "  ralph <command> [flags]"],
      ["Commands", table(rows)],
      ["Examples", table(examples)],
    ],
    paint,
  );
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
