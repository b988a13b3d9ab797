/** One short message for a command line that cannot be parsed, where clipanion would list every command. */
import type { CommandClass, Definition } from "clipanion";
import { distance } from "fastest-levenshtein";
import { messageOf, UserError } from "../errors.ts";
import { oneLine } from "../text/bound.ts";
import { nearest } from "../text/nearest.ts";
import type { CliContext } from "./command.ts";
import { definitionOf, nameOf } from "./help.ts";

type Commands = CommandClass<CliContext>[];

/** A question to put before the general advice, or nothing where no name is close. */
function suggestion(typed: string, known: string[], spell: (name: string) => string): string {
  const word = typed.toLowerCase().slice(0, 100);
  const guess = nearest(word, known) ?? "";
  const close =
    (word.length > 2 && guess.includes(word)) ||
    distance(word, guess) <= Math.ceil(Math.min(word.length, guess.length) / 2);
  return close ? `Did you mean ${spell(guess)}? ` : "";
}

export function unknownCommand(word: string, commands: Commands): UserError {
  const guess = /\s|\.md$/.test(word)
    ? 'To work on a prompt or a file: ralph run "PROMPT"'
    : `${suggestion(word, [...commands.map(nameOf), "help"], (name) => `"ralph ${name}"`)}"ralph --help" lists the commands.`;
  return new UserError(`There is no command called "${oneLine(word, 60)}".`, guess);
}

function flagMistake(word: string, next: string | undefined, { path, options }: Definition): UserError | undefined {
  const [flag = "", value] = word.split("=");
  const option = options.find(({ nameSet }) => nameSet.includes(flag) || nameSet.includes(flag.replace("no-", "")));
  if (!option) {
    const names = [...options.flatMap(({ nameSet }) => nameSet), "--help"];
    const words = names.flatMap((name) => (name.startsWith("--") ? [name.slice(2)] : []));
    const guess =
      /^-\w\d/.test(flag) && names.includes(flag.slice(0, 2))
        ? `Did you mean ${flag.slice(0, 2)} ${flag.slice(2)}? `
        : suggestion(flag.replace(/^-+/, ""), words, (name) => `--${name}`);
    return new UserError(
      `"${path}" has no flag ${oneLine(flag, 60)}.`,
      /\s/.test(flag) ? "Put -- before a text that starts with a dash." : `${guess}"${path} --help" lists the flags.`,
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
  const excess = extra ? `did not expect ${oneLine(extra, 60)}` : "did not expect so many words";
  return new UserError(
    `"${definition.path}" ${reason.startsWith("Not enough") ? "needs an argument" : excess}.`,
    `Usage: ${definition.usage}. A text of several words goes in quotes. "${definition.path} --help" has examples.`,
  );
}
