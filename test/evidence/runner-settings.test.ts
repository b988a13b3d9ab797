import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { withEarlierSettings } from "../../src/evidence/runner-settings.ts";

const restore = (path: string, before: string, after: string) => withEarlierSettings(path, before, after, "npm test");
const restorePackage = (before: object, after: object) =>
  JSON.parse(restore("package.json", `\uFEFF${JSON.stringify(before)}`, JSON.stringify(after)));

test("package.json gets back every script that the test command leads to, and keeps its dependencies", () => {
  const scripts = { test: "npm run build && run-s check:*", "check:unit": "mocha", build: "tsc", start: "node a" };
  const edited = {
    ...scripts,
    pretest: "rm test/a.js",
    "check:unit": "mocha -g fast",
    build: "tsc -b",
    start: "node b",
  };
  expect(restorePackage({ scripts }, { scripts: edited, mocha: { ignore: "a" }, dependencies: { ms: "2" } })).toEqual({
    scripts: { ...scripts, build: "tsc -b", start: "node b" },
    dependencies: { ms: "2" },
  });
});

test("a project's first test script stays", () => {
  const after = { scripts: { test: "mocha" } };
  expect(restorePackage({ scripts: { test: 'echo "Error: no test specified"' } }, after)).toEqual(after);
});

test("pyproject.toml loses the options that were added for pytest", () => {
  const project = '[project]\ndependencies = ["new"]\n';
  const restored = restore("pyproject.toml", "", `${project}[tool]\npytest.ini_options.addopts = "-k fast"\n`);
  expect(parse(restored)).toEqual({ project: { dependencies: ["new"] }, tool: {} });
});

const surefire = (more: string) => `<plugin><artifactId>maven-surefire-plugin</artifactId>${more}</plugin>`;

test.each([
  [
    "setup.cfg",
    "[tool:pytest]\naddopts = -q",
    "[tool:pytest]\naddopts = -k x",
    "\n[options]\ninstall_requires = DEP\n",
  ],
  ["Makefile", "test: all\n\t./run a b", "test: all\n\t./run a", "\n\nall: DEP.o\n\tcc DEP.o\n"],
  ["pom.xml", surefire(""), surefire("<excludes/>"), "<plugin>DEP</plugin>"],
  ["pom.xml", "", "<skipTests>true</skipTests>", "<dependency>DEP</dependency>"],
  ["app/build.gradle", "test {\n  useJUnit()\n}", "test {\n  exclude 'A'\n}", "\ndependencies {\n  api 'DEP'\n}\n"],
  ["build.gradle.kts", "", 'tasks.named<Test>("test") {\n  enabled = false\n}', '\ndependencies {\n  api("DEP")\n}\n'],
])("%s gets back %j", (path, settings, narrowed, rest) => {
  const [before, after] = [rest.replaceAll("DEP", "old"), rest.replaceAll("DEP", "new")];
  expect(restore(path, settings + before, narrowed + after)).toBe(settings + after);
  expect(restore(path, settings + before, settings + after)).toBe(settings + after);
});

test.each([
  ["package.json", '{"scripts":{"test":"a"}}', '{ "scripts": { "test": "a" }, "version": "2" }'],
  ["package.json", "{ broken", '{"scripts":{"test":"a"}}'],
  ["Cargo.toml", '[dependencies]\na = "1"', '[dependencies]\na = "2" # newer'],
  ["vite.config.ts", "export default {}", 'export default { base: "/" }'],
])("an edit to %s that touches no setting of the runner is left as it is", (path, before, after) => {
  expect(restore(path, before, after)).toBe(after);
});
