/** Puts the runner's earlier settings back into a manifest, and leaves the rest of it, such as dependencies, as it is. */
import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "smol-toml";
import { isTable, parseJson, type Table } from "../text/parse.ts";
import { commandWords, isBuildStep } from "./file-roles.ts";

/** Returns `after` with the runner's settings as `before` has them. `test` is the gate's test command. */
type Restore = (before: string, after: string, test: string) => string;

const asTable = (value: unknown): Table => (isTable(value) ? value : {});
const valueAt = (table: Table, path: string[]): unknown => path.reduce<unknown>((at, key) => asTable(at)[key], table);

function withValueAt(table: Table, [key = "", ...rest]: string[], value: unknown): Table {
  const { [key]: old, ...others } = table;
  if (rest.length > 0) return { ...table, [key]: withValueAt(asTable(old), rest, value) };
  return value === undefined ? others : { ...table, [key]: value };
}

/** Restores settings in a format that has a parser. `keysOf` gives the paths of the keys that are the runner's settings. */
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

/** Restores the settings that `section` matches, in a format that has no parser. `insert` adds the settings to a text that has none left. */
const restoreSections =
  (section: RegExp, insert = (text: string, settings: string): string => `${text}\n${settings}\n`): Restore =>
  (before, after) => {
    const [old = [], current = []] = [before, after].map((text) => text.match(section) ?? []);
    if (old.map((text) => text.trim()).join() === current.map((text) => text.trim()).join()) return after;
    let index = 0;
    const replaced = after.replace(section, () => old[index++] ?? "");
    return index < old.length ? insert(replaced, old.slice(index).join("\n")) : replaced;
  };

/** The scripts that the test command leads to, apart from those that build. */
function testScripts(scripts: Table, test: string): string[] {
  const reached = new Set(["test"]);
  const follow = (command: unknown): void => {
    for (const word of commandWords(typeof command === "string" ? command : "")) {
      // npm-run-all takes patterns such as `test:*`, and concurrently takes `npm:unit`.
      const [start = "", wildcard] = word.replace(/^(npm|pnpm|yarn):/, "").split("*");
      const named = Object.keys(scripts).filter((name) =>
        wildcard === undefined ? name === start : start && name.startsWith(start),
      );
      for (const name of named) if (!isBuildStep(name)) reached.add(name);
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

const MAKE_TEST_RULE = /^(?:[\w-]*tests?(?:[-_][\w-]+)?|check) *:(?!=).*(?:\r?\n\t.*)*/gm;
const makeRules = restoreSections(MAKE_TEST_RULE);
const makeVariables = restoreSections(/^(?:\w+_|PY|GO)?TEST\w*[ \t]*[:+?]?=(?:.*\\\r?\n)*.*/gm);

const FORMATS: [name: RegExp, Restore][] = [
  [/^package\.json$/, packageJson],
  [/^pyproject\.toml$/, toml("tool.pytest", "tool.coverage", "tool.tox")],
  [/^Cargo\.toml$/, toml("test", "lib.test", "lib.doctest", "package.autotests")],
  [/^setup\.cfg$/, restoreSections(/^\[(?:tool:pytest|coverage:\w+)\].*(?:\r?\n(?!\[).*)*/gm)],
  [/^(GNUm|M|m)akefile$/, (before, after, test) => makeVariables(before, makeRules(before, after, test), test)],
  [/^\.npmrc$/, restoreSections(/^(?:script-shell|node-options) *=.*/gm)],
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

/** The manifests at the top of a project, the programs that run commands from them, and which those commands are. */
const TASK_RUNNERS: { path: RegExp; program: RegExp; commands(text: string, test: string): unknown[] }[] = [
  {
    path: /^(GNUm|M|m)akefile$/,
    program: /^g?make$/,
    commands: (text) => text.match(MAKE_TEST_RULE) ?? [],
  },
  {
    path: /^package\.json$/,
    program: /^(npm|pnpm|yarn|bun|--run)$/,
    commands(text, test) {
      const scripts = asTable(asTable(parseJson(text.trim())).scripts);
      return testScripts(scripts, test).map((name) => scripts[name]);
    },
  },
];

const runs = (test: string, program: RegExp): boolean => commandWords(test).some((word) => program.test(word));

export const usesTaskRunner = (test: string): boolean => TASK_RUNNERS.some(({ program }) => runs(test, program));

/** The test command, and on further lines the commands that it leads to, as `npm test` does to a script. */
export async function expandTestCommand(
  test: string,
  paths: readonly string[],
  read: (path: string) => Promise<string>,
): Promise<string> {
  let expanded = test;
  for (const runner of TASK_RUNNERS) {
    const path = paths.find((each) => runner.path.test(each));
    if (!path || !runs(expanded, runner.program)) continue;
    const commands = runner.commands(await read(path), expanded).filter((command) => typeof command === "string");
    expanded = [expanded, ...commands].join("\n");
  }
  return expanded;
}
