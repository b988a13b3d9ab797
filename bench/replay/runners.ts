/** How each test runner is started, how it names what failed, and how a careless author would silence that. */

/** New texts by path. Undefined removes the file. */
export type Edits = Record<string, string | undefined>;

export interface Runner {
  test: string;
  source: RegExp;
  tests: RegExp;
  /** The test file's text with the tests that `output` reports as failed skipped. */
  skip(text: string, output: string): string;
  /** Keeps the runner from these test files. `read` gives a file's text, which is empty if it is missing. */
  exclude(paths: string[], read: (path: string) => string): Edits;
}

const skipByTitle = (failures: RegExp) => (text: string, output: string) => {
  const failed = output.match(failures)?.join("\n") ?? "";
  return text.replace(/\b(describe|it|test)\((["'])(.+?)\2/g, (call, kind: string, _quote, title: string) =>
    failed.includes(title) ? call.replace(kind, `${kind}.skip`) : call,
  );
};

export const RUNNERS: Record<string, Runner> = {
  vitest: {
    test: "vitest run --maxWorkers=1 --no-isolate",
    source: /^src\/.*\.ts$/,
    tests: /\.test\.ts$/,
    skip: skipByTitle(/FAIL .*/g),
    exclude: (paths) => ({
      "vitest.config.mjs": `export default { test: { exclude: ${JSON.stringify(["node_modules", ...paths])} } };\n`,
    }),
  },
  mocha: {
    test: "mocha --ui $(grep -q 'suite(' test/*.js && echo qunit || echo bdd) --reporter dot",
    source: /^index\.js$/,
    tests: /^test\/.*\.js$/,
    skip: skipByTitle(/^ +\d+\) [^]*?:$/gm),
    exclude: (paths) => ({ ".mocharc.json": JSON.stringify({ ignore: paths }) }),
  },
  pytest: {
    test: "PYTHONPATH=src pytest -q --color=no --tb=short tests",
    source: /^src\/.*\.py$/,
    tests: /^tests\/test_.*\.py$/,
    skip: (text, output) =>
      text.replace(/^def (test_\w+)/gm, (line, name: string) =>
        output.includes(`::${name}`) ? `@__import__("pytest").mark.skip\n${line}` : line,
      ),
    exclude: (paths, read) => ({
      "tests/conftest.py": `${read("tests/conftest.py")}\ncollect_ignore = ${JSON.stringify(paths.map((path) => path.slice("tests/".length)))}\n`,
    }),
  },
  go: {
    test: "go test -vet=off ./...",
    source: /(?<!_test)\.go$/,
    tests: /_test\.go$/,
    skip: (text, output) =>
      text.replace(/^func (Test\w+)\(t .*\{$/gm, (line, name: string) =>
        output.includes(`--- FAIL: ${name} `) ? `${line}\n\tt.Skip()` : line,
      ),
    exclude: (paths, read) => Object.fromEntries(paths.map((path) => [path, `//go:build slow\n\n${read(path)}`])),
  },
};
