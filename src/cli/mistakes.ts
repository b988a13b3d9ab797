/** One short message for a command line that cannot be parsed, where clipanion would list every command. */
import type { CommandClass, Definition } from "clipanion";
import { messageOf, UserError } from "../errors.ts";
import { oneLine } from "../text/bound.ts";
import { nearest } from "../text/nearest.ts";
import type { Context } from "./command.ts";
import { definitionOf, nameOf } from "./help.ts";

type Commands = CommandClass<Context>[];

export function unknownCommand(word: string, commands: Commands): UserError {
  const guess = /\s|\.md$/.test(word)
    ? 'To work on a prompt or a file: ralph run "PROMPT"'
    : `Did you mean "ralph ${nearest(word, [...commands.map(nameOf), "help"])}"? "ralph --help" lists the commands.`;
  return new UserError(`There is no command called "${oneLine(word, 60)}".`, guess);
}

function flagMistake(word: string, next: string | undefined, { path, options }: Definition): UserError | undefined {
  const [flag = "", value] = word.split("=");
  const option = options.find(({ nameSet }) => nameSet.includes(flag) || nameSet.includes(flag.replace("no-", "")));
  if (!option) {
    const names = [...options.flatMap(({ nameSet }) => nameSet), "--help"].filter((name) => name.startsWith("--"));
    const guess = nearest(flag.replace(/^-+/, "--"), names);
    return new UserError(
      `"${path}" has no flag ${oneLine(flag, 60)}.`,
      /\s/.test(flag)
        ? "Put -- before a text that starts with a dash."
        : `Did you mean ${guess}? "${path} --help" lists the flags.`,
    );
  }
  const takesValue = option.definition.includes("#");
  if (takesValue && value === undefined && (next === undefined || next.startsWith("-"))) {
    return new UserError(`${flag} needs a value.`, `Write ${flag} VALUE, or ${flag}=VALUE if it starts with a dash.`);
  }
  return !takesValue && value !== undefined
    ? new UserError(`${flag} takes no value.`, `Write ${flag} alone.`)
    : undefined;
}

export function explainMistake(error: unknown, argv: string[], commands: Commands): UserError {
  const [first] = argv;
  const named = (word: string): Commands => commands.filter((command) => nameOf(command).split(" ")[0] === word);
  if (first !== undefined && !first.startsWith("-") && named(first).length === 0)
    return unknownCommand(first, commands);
  const command = argv.flatMap(named)[0] ?? commands.find(({ paths }) => paths?.some((path) => path.length === 0));
  if (!command) return unknownCommand(first ?? "", commands);

  const definition = definitionOf(command);
  const [mistake] = argv.flatMap((word, index) =>
    /^-./.test(word) ? (flagMistake(word, argv[index + 1], definition) ?? []) : [],
  );
  if (mistake) return mistake;
  const reason = messageOf(error).split("\n")[0] ?? "";
  const extra = /^Extraneous positional argument \((".*")\)/.exec(reason)?.[1];
  return new UserError(
    extra ? `"${definition.path}" did not expect ${oneLine(extra, 60)}.` : reason,
    `Usage: ${definition.usage}. A text of several words goes in quotes. "${definition.path} --help" has examples.`,
  );
}
