/** Writes commands for a POSIX shell, so that every word reaches its program as it is. */

const quoted = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** The words as one command, with these variables set for it alone. A shell cannot set a name such as `a-b`. */
export function shellLine(argv: readonly string[], env: Record<string, string> = {}): string {
  const assignments = Object.entries(env).flatMap(([name, value]) =>
    /^[a-z_]\w*$/i.test(name) ? `${name}=${quoted(value)}` : [],
  );
  return [...assignments, ...argv.map(quoted)].join(" ");
}

/** A command that prints these bytes, which may be any at all. */
export function printBytes(bytes: Buffer): string {
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `printf '${bytes.toString("latin1").replace(/[^\w ./:]/g, octal)}'`;
}
