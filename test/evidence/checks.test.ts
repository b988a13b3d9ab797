/** The checks on tests, from a change's files to its evidence, on git's objects in memory. */
import { describe, expect, test } from "vitest";
import { failsOnlyForMissingName, settleDoubts } from "../../src/evidence/doubts.ts";
import { gatherEvidence } from "../../src/evidence/gather.ts";
import { showsThatTestsRan } from "../../src/evidence/test-output.ts";
import { evidence } from "../engine/situation.ts";
import { type Files, Objects } from "../simulation/objects.ts";

const TARGET = { "src/a.js": "old", "test/a.js": "old", "package.json": '{"scripts":{"test":"mocha"}}' };
const RUST = { "src/lib.rs": "fn a() {}\n#[cfg(test)]\nmod tests { #[test] fn old() {} }" };

type Edits = Record<string, string | undefined>;

/** `failure` gives the gate's output on the files, if it fails. */
function project(
  target: Files,
  failure: (files: Files) => string | undefined = () => undefined,
  testFiles: string[] = [],
  test = "npm test",
) {
  const objects = new Objects();
  const commitOf = (files: Edits, parents: string[]) =>
    objects.make({ tree: objects.tree(JSON.parse(JSON.stringify(files))), parents });
  const base = commitOf(target, []);
  const [gated, passed, failed] = [[] as Files[], new Set<string>(), new Map<string, string>()];
  const workspace = {
    setTarget() {},
    hasPassed: async (tree: string) => passed.has(tree),
    markPassed: async (tree: string) => passed.add(tree),
    knownFailure: async (tree: string) => failed.get(tree),
    markFailed: async (tree: string, output: string) => failed.set(tree, output),
    use: (tree: string, work: (worktree: object) => unknown) =>
      work({
        checkout: () => gated.push(objects.files(tree)),
        prepare: () => ({ passed: true }),
        gate() {
          const output = failure(objects.files(tree));
          return { passed: !output, output };
        },
      }),
  };
  async function check(edits: Edits, targetEdits: Files = {}) {
    const task = { key: "t", target: { head: objects.edit(base, targetEdits) } };
    const context = { ports: { repository: objects, workspace, emit() {} }, task, lock: new AbortController() };
    const found = await gatherEvidence(context as never, commitOf({ ...target, ...edits }, [base]), {
      test,
      testFiles,
    });
    return { ...found, results: found.evidence.checks.map(({ result }) => result).join(" ") };
  }
  return { check, gated };
}

describe("where every gate passes", () => {
  test.each<[string, Files, Edits, string, number]>([
    ["source alone costs no gate", TARGET, { "src/a.js": "new" }, "not-needed weak", 0],
    ["nor do docs", TARGET, { "README.md": "new" }, "not-needed not-needed", 0],
    [
      "nor a new dependency",
      TARGET,
      { "package.json": '{"scripts":{"test":"mocha"},"dependencies":{}}' },
      "not-needed not-needed",
      0,
    ],
    ["nor a new test alone", TARGET, { "test/b.js": "new" }, "not-needed not-needed", 0],
    ["a new test beside source is in doubt", TARGET, { "src/a.js": "new", "test/b.js": "new" }, "not-needed doubt", 1],
    ["an edited test calls for both checks", TARGET, { "src/a.js": "new", "test/a.js": "new" }, "sound doubt", 2],
    ["a removed test is no new one", TARGET, { "src/a.js": "new", "test/a.js": undefined }, "sound weak", 1],
    ["added settings call for the old tests", TARGET, { "src/a.js": "new", ".mocharc.json": "{}" }, "sound weak", 1],
    ["so does a test that shuts others out", TARGET, { "test/b.js": "it.only('b')" }, "sound not-needed", 1],
    [
      "a project's first tests replace none",
      { "a.js": "old" },
      { "jest.config.js": "", "a.test.js": "" },
      "not-needed not-needed",
      0,
    ],
    [
      "nor do those of a new package",
      TARGET,
      { "b/package.json": '{"jest":{}}', "b/jest.config.js": "" },
      "not-needed not-needed",
      0,
    ],
    [
      "Rust's tests share a file",
      RUST,
      { "src/lib.rs": RUST["src/lib.rs"].replace("old", "new") },
      "not-made not-made",
      0,
    ],
    [
      "as does the line that makes Rust run a file of tests",
      { "src/lib.rs": "#[cfg(test)]\nmod tests;\nfn a() {}", "src/tests.rs": "old" },
      { "src/lib.rs": "fn a() {}" },
      "not-made weak",
      0,
    ],
    [
      "unless only its source changed",
      RUST,
      { "src/lib.rs": `// New\n${RUST["src/lib.rs"]}`, "tests/a.rs": "" },
      "not-needed doubt",
      1,
    ],
  ])("%s", async (_name, target, edits, results, gates) => {
    const { check, gated } = project(target);
    expect([(await check(edits)).results, gated.length]).toEqual([results, gates]);
  });
});

describe("what the test command leads to is put back", () => {
  const withScript = (test: string) => ({ "package.json": JSON.stringify({ scripts: { test } }) });
  const unit = (command: string) => JSON.stringify({ scripts: { unit: command } }, undefined, 2) + "\n";

  test.each<[string, Files, string, string, string]>([
    ["a runner", withScript("node ./run-tests.js"), "run-tests.js", "all", "some"],
    ["a tool", withScript("CI=1 node --no-warnings scripts/unit.mjs"), "scripts/unit.mjs", "all", "some"],
    ["settings under any name", withScript("mocha --config=qa/unit.json"), "qa/unit.json", "all", "some"],
    ["a workspace's script", withScript("npm run unit -ws"), "src/package.json", unit("mocha"), unit("true")],
    ["npm's options", {}, ".npmrc", "node-options=--trace-warnings", "node-options=--test-only"],
    ["a script in a rule", { ...withScript("x"), Makefile: "test:\n\t@./unit.sh\n" }, "unit.sh", "all", "some"],
    ["a list of tests", {}, "Makefile", "TESTS = a \\\n  b\n", "TESTS = a\n"],
  ])("%s", async (_name, files, path, before, after) => {
    const { check, gated } = project({ ...TARGET, ...files, [path]: before }, undefined, [], "make test && npm test");
    await check({ "src/a.js": "new", [path]: after });
    expect(gated[0]).toMatchObject({ "src/a.js": "new", [path]: before });
  });

  test.each([
    ["node", "src/cli.js"],
    ["sh", "scripts/build.sh"],
    ["shellcheck", "scripts/install.sh"],
    ["cc -c", "src/a.c"],
  ])("but in `%s %s` the file stays source", async (program, path) => {
    const { check } = project({ ...TARGET, ...withScript(`${program} ${path} && mocha`), [path]: "old" });
    expect((await check({ [path]: "new" })).results).toBe("not-needed weak");
  });
});

test("each check gets one side's tests and settings, the other's source, and the change's dependencies", async () => {
  const { check, gated } = project({ ...TARGET, "test/gone.js": "old" }, undefined, ["*.golden"]);
  const tests = { "test/a.js": "new", "test/b.js": "new", "a.golden": "new", ".mocharc.json": "new" };
  const manifests = {
    "package.json": '{"scripts":{"test":"true"},"dependencies":{"ms":"2"}}',
    "package-lock.json": "new",
  };
  await check(
    { ...tests, ...manifests, "src/a.js": "new", "src/b.js": "new", "test/gone.js": undefined },
    { "test/later.js": "" },
  );

  const [oldTests, newTests] = gated;
  expect({ ...oldTests, "package.json": JSON.parse(oldTests!["package.json"]!) }).toEqual({
    "src/a.js": "new",
    "src/b.js": "new",
    "test/a.js": "old",
    "test/gone.js": "old",
    "package.json": { scripts: { test: "mocha" }, dependencies: { ms: "2" } },
    "package-lock.json": "new",
  });
  expect(newTests).toEqual({ ...tests, ...manifests, "src/a.js": "old" });
});

test("old tests must fail twice and new tests once, and neither runs again on the same files", async () => {
  const { check, gated } = project(TARGET, (files) =>
    files["src/a.js"] === files["test/a.js"] ? undefined : "AssertionError: 3",
  );
  const edits = { "src/a.js": "new", "test/a.js": "new" };
  const { results, evidence } = await check(edits);
  expect([results, evidence.checks[0]?.output, gated.length]).toEqual(["doubt sound", "AssertionError: 3", 3]);
  expect([(await check(edits)).results, gated.length]).toEqual(["doubt sound", 3]);
});

test("old tests that fail once are flaky, and no doubt", async () => {
  const outputs = ["Timed out"];
  const { check } = project(TARGET, () => outputs.shift());
  expect(await check({ "test/a.js": "new" })).toMatchObject({ results: "sound not-needed", flaky: "Timed out" });
});

test.each([
  ["TypeError: price.round is not a function", true],
  ["src/a.test.ts(1,10): error TS2305: Module './a' has no exported member 'b'.", true],
  ["E   ImportError: cannot import name 'b' from 'a'", true],
  ["./a_test.go:9:2: undefined: Round\nFAIL\texample.com/a [build failed]", true],
  ["error[E0425]: cannot find function `b` in this scope", true],
  ["ReferenceError: b is not defined\nAssertionError: expected 1 to be 2", false],
  ["E   AttributeError: 'NoneType' object has no attribute 'b'", false],
  ["--- FAIL: TestRound (0.00s)", false],
])("%j fails only for a missing name: %s", (output, expected) => {
  expect(failsOnlyForMissingName(output)).toBe(expected);
});

test.each([
  [{ "old-tests": "It is asked for." }, 1],
  [{ "old-tests": "" }, 0],
  [{ "new-tests": "It is a refactoring." }, 0],
])("the reasons %j settle %i doubt about the old tests", (reasons, amount) => {
  const { settled, open } = settleDoubts(evidence("doubt"), new Map(Object.entries(reasons)));
  expect([settled.length, open.length]).toEqual([amount, 1 - amount]);
});

test.each([
  ["      Tests  489 passed (489)", true],
  ["  58 passing (12ms)", true],
  ["# pass 3", true],
  ["ok  \texample.com/a\t0.01s", true],
  ["[INFO] Tests run: 4, Failures: 0", true],
  ["> Task :app:test", true],
  ["> Task :app:test NO-SOURCE", false],
  ["> Task :testClasses", false],
  ["?   \texample.com/a\t[no test files]", false],
  ["test result: ok. 0 passed; 0 failed", false],
  ["All checks passed!", false],
])("%j shows that tests ran: %s", (line, expected) => {
  expect(showsThatTestsRan(line)).toBe(expected);
});
