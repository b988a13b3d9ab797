/** Says what is wrong with a command line. For most mistakes, clipanion would only list every command's usage. */
import type { Definition } from "clipanion";
import { distance } from "fastest-levenshtein";
import { UserError } from "../errors.ts";
import { oneLine } from "../text/bound.ts";
import { nearest } from "../text/nearest.ts";
import { definitionOf, type RalphCommand } from "./help.ts";

/** "Did you mean …? ", or nothing where no known name is close to what was typed. */
function suggestion(typed: string, known: string[], spell: (name: string) => string): string {
  const word = typed.toLowerCase().slice(0, 100);
  const guess = nearest(word, known) ?? "";
  const close =
    (word.length > 2 && guess.includes(word)) ||
    distance(word, guess) <= Math.ceil(Math.min(word.length, guess.length) / 2);
  return close ? `Did you mean ${spell(guess)}? ` : "";
}

export function unknownCommand(word: string, names: string[]): UserError {
  const fix = /\s|\.md$/.test(word)
    ? 'To work on a prompt or a file: ralph run "PROMPT"'
    : `${suggestion(word, [...names, "help"], (name) => `"ralph ${name}"`)}"ralph --help" lists the commands.`;
  return new UserError(`There is no command called "${oneLine(word, 60)}".`, fix);
}

/** What is wrong with the flag `word`, if anything. `next` is the word after it. */
function flagMistake(word: string, next: string | undefined, { path, options }: Definition): UserError | undefined {
  const [flag = "", value] = word.split("=");
  const option = options.find(({ nameSet }) => nameSet.includes(flag) || nameSet.includes(flag.replace("no-", "")));
  if (!option) {
    const names = [...options.flatMap(({ nameSet }) => nameSet), "--help"];
    const longNames = names.flatMap((name) => (name.startsWith("--") ? [name.slice(2)] : []));
    const guess =
      /^-\w\d/.test(flag) && names.includes(flag.slice(0, 2))
        ? `Did you mean ${flag.slice(0, 2)} ${flag.slice(2)}? `
        : suggestion(flag.replace(/^-+/, ""), longNames, (name) => `--${name}`);
    return new UserError(
      `"${path}" has no flag ${oneLine(flag, 60)}.`,
      /\s/.test(flag) ? "Put -- before a text that starts with a dash." : `${guess}"${path} --help" lists the flags.`,
    );
  }
  if (!option.definition.includes("#")) {
    return value === undefined ? undefined : new UserError(`${flag} takes no value.`, `Write ${flag} alone.`);
  }
  if (value !== undefined || (next !== undefined && !next.startsWith("-"))) return undefined;
  return new UserError(`${flag} needs a value.`, `Write ${flag} VALUE, or ${flag}=VALUE if it starts with a dash.`);
}

/** Explains a command line that clipanion has refused. If every flag is right, the fault is in the number of arguments. */
export function usageError(argv: string[], command: RalphCommand): UserError {
  const definition = definitionOf(command);
  const { path, usage } = definition;
  const [mistake] = argv.flatMap((word, index) =>
    /^-./.test(word) ? (flagMistake(word, argv[index + 1], definition) ?? []) : [],
  );
  const fix = `Usage: ${usage}. A text of several words goes in quotes. "${path} --help" has examples.`;
  return mistake ?? new UserError(`"ralph ${oneLine(argv.join(" "), 80)}" has the wrong number of arguments.`, fix);
}
