/** Writes commands for a POSIX shell, so that every word reaches its program as it is. */

const quoted = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** The words as one command, with these variables set for it alone. */
export const shellLine = (argv: readonly string[], env: Record<string, string> = {}): string =>
  [...variablesOf(env).map(([name, value]) => `${name}=${quoted(value)}`), ...argv.map(quoted)].join(" ");

/**
 * Like `shellLine`, for a command whose variables or input may be secret. Bash prints the text of a command that a
 * signal has killed, so the text only refers to them, as the shell's parameters.
 */
export function lineWithSecrets(argv: readonly string[], env: Record<string, string>, input?: Buffer): string {
  const variables = variablesOf(env);
  const parameters = [input ? asPrintfFormat(input) : "", ...variables.map(([, value]) => value)];
  const command = [...variables.map(([name], index) => `${name}="\${${index + 2}}"`), shellLine(argv)].join(" ");
  const fed = input?.length ? `printf "$1" | ${command}` : `${command} < /dev/null`;
  return `${shellLine(["set", "--", ...parameters])}; ${fed}`;
}

/** A shell cannot set a name such as `a-b`. */
const variablesOf = (env: Record<string, string>): [name: string, value: string][] =>
  Object.entries(env).filter(([name]) => /^[a-z_]\w*$/i.test(name));

/** A format for which `printf` prints these bytes, which may be any at all. */
function asPrintfFormat(bytes: Buffer): string {
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return bytes.toString("latin1").replace(/[^\w ./:]/g, octal);
}
