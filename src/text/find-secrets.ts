/** Finds the secrets in a file of logins or settings, whether it is a .env file, JSON, YAML, TOML or a private key. */

/** A shorter value is not treated as a secret, since it would match ordinary text. */
export const SHORTEST_SECRET = 12;
/** `name = value` or `name: value`, where either may stand in quotes. */
const SETTING = /(?<![\w.-])([\w.-]{1,100})["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|([^\s"',{[]+))/g;
const SECRET_NAME =
  /(token|secret|passw(or)?d|pass|pwd|key|key_?base|auth|authorization|access|refresh|credentials?|salt)$/i;
/** A name such as `SECRET_KEY_PROD` or `TOKEN_SLACK`, unless its last word says that the value only describes a secret. */
const QUALIFIED_SECRET_NAME =
  /(^|_)(TOKEN|SECRET|PASSWORD|API_?KEY)_(?!(\w*_)?(FILE|PATH|DIR|NAME|ID|TYPE|HEADER|TTL|EXPIR\w+|ALGORITHM|ISSUER|AUDIENCE)$)/;
const PUBLIC_NAME = /public|publishable/i;
/** A path, an address, the name of a variable, or code that looks a value up. */
const REFERENCE = /^([~.]{0,2}\/[\w./-]+$|\w+:\/\/|[A-Z]+(_[A-Z\d]+)+$|\$|\{|[\w.]+\(|process\.env|os\.environ)/;
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/@]+)@/g;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----([^-]+)/g;
/** Keys that are recognised by their prefix, whatever name they are stored under. */
export const TOKEN_SHAPE = /\b(gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,}|sk-[\w-]{32,})/g;
const OTHER_KEY_SHAPES =
  /\b([sr]k_(?:live|test)_\w+|whsec_\w+|xox[a-z]-[\w-]+|AKIA[A-Z\d]{16}|AIza[\w-]{35}|npm_\w{36}|glpat-[\w-]+)/g;

const captured = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map(([, found = ""]) => found);

/** `guess` also takes any long value that looks random, for files in which most values are secret. */
export function secretsIn(text: string, { guess = false } = {}): string[] {
  const values = [...text.matchAll(SETTING)].flatMap(([, name = "", doubleQuoted, singleQuoted, bare]) => {
    const value = (doubleQuoted ?? singleQuoted ?? bare ?? "").replace(/^Bearer /, "");
    if (PUBLIC_NAME.test(name)) return [];
    if (REFERENCE.test(value)) return guess && value.includes("://") ? randomPartsOf(value) : [];
    return SECRET_NAME.test(name) || QUALIFIED_SECRET_NAME.test(name) || (guess && looksRandom(value)) ? value : [];
  });
  const wholeFile = guess && looksRandom(text.trim()) ? [text.trim()] : [];
  const keyLines = captured(text, PRIVATE_KEY).flatMap((body) => body.split(/\s+|\\n/));
  const shaped = [URL_PASSWORD, TOKEN_SHAPE, OTHER_KEY_SHAPES].flatMap((pattern) => captured(text, pattern));
  return [...new Set([...values, ...wholeFile, ...keyLines, ...shaped])].filter(
    ({ length }) => length >= SHORTEST_SECRET,
  );
}

/** The key in an address, such as a webhook's, which stands before the host, in the path or in the query. */
const randomPartsOf = (address: string): string[] =>
  address
    .replace(/(:\/\/(?:[^/@]*@)?)[^/?]*/, "$1")
    .split(/[/:@?&=]/)
    .filter(looksRandom);

/** Letters and digits that alternate more often than in a name or a version. */
const looksRandom = (value: string): boolean =>
  /^[\w+/.-]{24,}=*$/.test(value) && (value.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0) >= 4;
