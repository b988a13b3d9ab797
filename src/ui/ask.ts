import { confirm, isCancel, note, select, text } from "@clack/prompts";
import { Interrupted, UserError } from "../errors.ts";
import { printable } from "../text/inert.ts";

interface TerminalQuestion<T> {
  message: string;
  /** The flag that answers the question where there is no terminal, such as `--yes`. */
  flag: string;
  initial?: T;
}

export interface Choice<T extends string> {
  value: T;
  label?: string;
  hint?: string;
}

/** Without a terminal, a question throws a `UserError` that names its flag. Cancelling one throws `Interrupted`. */
export interface Asker {
  readonly interactive: boolean;
  /** The answer is trimmed. `check` returns what is wrong with it, if anything. */
  text(
    question: TerminalQuestion<string> & { placeholder?: string; check?: (answer: string) => string | undefined },
  ): Promise<string>;
  confirm(question: TerminalQuestion<boolean>): Promise<boolean>;
  select<T extends string>(question: TerminalQuestion<T> & { choices: Choice<T>[] }): Promise<T>;
  /** Shows something that the next question is about. */
  note(body: string, title: string): void;
}

/** Asks on standard error, so that standard output holds only results. */
export function terminalAsker(
  { stdin, stderr }: { stdin: NodeJS.ReadStream; stderr: NodeJS.WriteStream },
  signal?: AbortSignal,
): Asker {
  const interactive = Boolean(stdin.isTTY && stderr.isTTY);
  const streams = { input: stdin, output: stderr, signal };

  async function ask<T>(
    question: TerminalQuestion<unknown>,
    prompt: (message: string) => Promise<T | symbol>,
  ): Promise<T> {
    if (!interactive) {
      throw new UserError(
        `There is no terminal to ask on: ${question.message}`,
        `Pass ${question.flag}, or run this in a terminal.`,
      );
    }
    const answer = await prompt(printable(question.message));
    signal?.throwIfAborted();
    if (isCancel(answer)) throw new Interrupted("SIGINT");
    return answer as T;
  }

  return {
    interactive,
    text: async ({ initial, placeholder, check, ...question }) => {
      const validate = (answer = ""): string | undefined => check?.(answer.trim());
      const initialValue = initial && printable(initial);
      return (
        await ask<string>(question, (message) => text({ ...streams, message, initialValue, placeholder, validate }))
      ).trim();
    },
    confirm: (question) =>
      ask<boolean>(question, (message) => confirm({ ...streams, message, initialValue: question.initial })),
    select: <T extends string>(question: TerminalQuestion<T> & { choices: Choice<T>[] }) => {
      const options = question.choices.map(({ value, label = value, hint }) => ({
        value,
        label: printable(label),
        hint: hint && printable(hint),
      }));
      const answer = ask<string>(question, (message) =>
        select<string>({ ...streams, message, options, initialValue: question.initial }),
      );
      return answer as Promise<T>;
    },
    note: (body, title) => {
      if (interactive) note(printable(body), printable(title), streams);
      else stderr.write(printable(`${title}\n${body}\n`));
    },
  };
}
