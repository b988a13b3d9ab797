/** Puts the runner's earlier settings back into a manifest, and leaves the rest of it, such as dependencies, as it is. */
import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "smol-toml";
import { wordsOf } from "./file-roles.ts";

/** Returns `after` with the runner's settings as `before` has them. `test` is the gate's test command. */
type Restore = (before: string, after: string, test: string) => string;

type Table = Record<string, unknown>;

const asTable = (value: unknown): Table => (typeof value === "object" && value !== null ? (value as Table) : {});
const valueAt = (table: Table, path: string[]): unknown => path.reduce<unknown>((at, key) => asTable(at)[key], table);

function withValueAt(table: Table, [key = "", ...rest]: string[], value: unknown): Table {
  const { [key]: old, ...others } = table;
  if (rest.length > 0) return { ...table, [key]: withValueAt(asTable(old), rest, value) };
  return value === undefined ? others : { ...table, [key]: value };
}

/** For a format with a parser. `keysOf` gives the paths of the keys that are the runner's settings. */
const restoreKeys =
  (
    format: { parse(text: string): unknown; stringify(table: Table): string },
    keysOf: (before: Table, after: Table, test: string) => string[][],
  ): Restore =>
  (beforeText, afterText, test) => {
    const [before = {}, after = {}] = [beforeText, afterText].map((text) => asTable(text && format.parse(text)));
    const changed = keysOf(before, after, test).filter(
      (path) => !isDeepStrictEqual(valueAt(before, path), valueAt(after, path)),
    );
    if (changed.length === 0) return afterText;
    return format.stringify(changed.reduce((table, path) => withValueAt(table, path, valueAt(before, path)), after));
  };

/** For a format without one. `insert` adds the settings to a text that has none left. */
const restoreSections =
  (section: RegExp, insert = (text: string, settings: string): string => `${text}\n${settings}\n`): Restore =>
  (before, after) => {
    const [old = [], current = []] = [before, after].map((text) => text.match(section) ?? []);
    if (old.map((text) => text.trim()).join() === current.map((text) => text.trim()).join()) return after;
    let index = 0;
    const replaced = after.replace(section, () => old[index++] ?? "");
    return index < old.length ? insert(replaced, old.slice(index).join("\n")) : replaced;
  };

/** The scripts that the test command leads to. Build scripts belong to the source, even where a test script calls them. */
function testScripts(scripts: Table, test: string): string[] {
  const reached = new Set(["test"]);
  const follow = (command: unknown): void => {
    for (const word of wordsOf(typeof command === "string" ? command : "")) {
      // npm-run-all takes patterns such as `test:*`, and concurrently takes `npm:unit`.
      const [start = "", wildcard] = word.replace(/^(npm|pnpm|yarn):/, "").split("*");
      const named = Object.keys(scripts).filter((name) =>
        wildcard === undefined ? name === start : start && name.startsWith(start),
      );
      for (const name of named) if (!/^(build|compile|generate)/.test(name)) reached.add(name);
    }
  };
  follow(test);
  for (const name of reached) for (const hook of ["pre", "", "post"]) follow(scripts[hook + name]);
  return [...reached].flatMap((name) => [`pre${name}`, name, `post${name}`]);
}

const packageJson = restoreKeys(
  {
    parse: (text): unknown => JSON.parse(text.trim()),
    stringify: (table) => `${JSON.stringify(table, undefined, 2)}\n`,
  },
  (before, _after, test) => {
    const scripts = asTable(before.scripts);
    const names = testScripts(scripts, test);
    const hadTests = names.some(
      (name) => typeof scripts[name] === "string" && !/no test specified/.test(scripts[name]),
    );
    const runners = ["jest", "mocha", "ava", "tap", "c8", "nyc"].map((key) => [key]);
    return [...runners, ...(hadTests ? names.map((name) => ["scripts", name]) : [])];
  },
);

const toml = (...keys: string[]): Restore => restoreKeys({ parse, stringify }, () => keys.map((key) => key.split(".")));

const surefire = restoreSections(
  /<plugin>(?:(?!<\/plugin>)[^])*maven-surefire-plugin[^]*?<\/plugin>/g,
  (text, settings) => text.replace("<plugins>", (tag) => tag + settings),
);
const skipProperties = restoreSections(
  /<(skipTests|maven\.test\.(?:skip|failure\.ignore))>[^<]*<\/\1>/g,
  (text) => text,
);

const FORMATS: [name: RegExp, Restore][] = [
  [/^package\.json$/, packageJson],
  [/^pyproject\.toml$/, toml("tool.pytest", "tool.coverage", "tool.tox")],
  [/^Cargo\.toml$/, toml("test", "lib.test", "lib.doctest", "package.autotests")],
  [/^setup\.cfg$/, restoreSections(/^\[(?:tool:pytest|coverage:\w+)\].*(?:\r?\n(?!\[).*)*/gm)],
  [/^(GNUm|M|m)akefile$/, restoreSections(/^(?:[\w-]*tests?(?:[-_][\w-]+)?|check) *:(?!=).*(?:\r?\n\t.*)*/gm)],
  [/^pom\.xml$/, (before, after, test) => skipProperties(before, surefire(before, after, test), test)],
  [
    /\.gradle(\.kts)?$/,
    restoreSections(/^(?:test|tasks\.(?:test|(?:named|withType).*\b[Tt]est\b))\b(?:.*\{\s*$[^]*?^\}|.*)/gm),
  ],
  // The file is a program, so its `test` key cannot be taken out alone.
  [
    /^vite\.config\./,
    (before, after) => (/\btest\s*:/.test(before + after) ? before || "export default {};\n" : after),
  ],
];

const formatOf = (path: string): Restore | undefined =>
  FORMATS.find(([name]) => name.test(path.slice(path.lastIndexOf("/") + 1)))?.[1];

export const mayHoldSettings = (path: string): boolean => formatOf(path) !== undefined;

/** The manifest `after` with the settings of `before`, which is empty for a new file. It is `after` if they are the same. */
export function withEarlierSettings(path: string, before: string, after: string, test: string): string {
  try {
    return formatOf(path)?.(before, after, test) ?? after;
  } catch {
    // One version cannot be parsed, so no runner reads settings from it.
    return after;
  }
}
