import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { gateFromCi, type ProjectFacts } from "../../../src/commands/init/ci/gate-from-ci.ts";
import { pullRequestCommands } from "../../../src/commands/init/ci/workflow-commands.ts";
import { toolchainFor } from "../../../src/commands/init/languages.ts";

const workflow = (job: object, on: unknown = "pull_request") => stringify({ on, jobs: { job } });
const steps = (...runs: string[]) => ({ steps: runs.map((run) => ({ run })) });
const commandsOf = (...workflows: string[]) =>
  pullRequestCommands(new Map(workflows.map((text, index) => [`.github/workflows/${index}.yml`, text])));

const NODE: ProjectFacts = {
  inferred: { setup: "npm ci", test: "npm test" },
  tool: "npm",
  scripts: {},
  isInstalled: (program) => ["npx", "go", "cargo"].includes(program),
};
const offer = (job: object, facts: Partial<ProjectFacts> = {}) =>
  gateFromCi(commandsOf(workflow(job)), { ...NODE, ...facts });

test.each<[string, string[], string[]]>([
  ["a push to any branch", [workflow(steps("a"), ["push"])], ["a"]],
  ["not a push to main", [workflow(steps("a"), { push: { branches: ["main"] } })], []],
  ["not a release", [workflow(steps("a"), { push: { tags: ["v*"] } })], []],
  ["not a closed pull request", [workflow(steps("a"), { pull_request: { types: ["closed"] } })], []],
  [
    "a called workflow",
    [workflow({ uses: "./.github/workflows/1.yml" }), workflow(steps("a"), "workflow_call")],
    ["a"],
  ],
  ["not a job for pushes", [workflow({ if: "github.event_name == 'push'", ...steps("a") })], []],
  ["not a job on Windows", [workflow({ "runs-on": "windows-latest", ...steps("a") })], []],
  ["not a step that may fail", [workflow({ steps: [{ run: "a", "continue-on-error": true }] })], []],
  ["each line of a script", [workflow(steps("a \\\n  -b # Why\n# c\nd && e"))], ["a -b", "d", "e"]],
  [
    "a step's plain variables",
    [workflow({ steps: [{ run: "a", env: { TZ: "UTC", KEY: "${{ secrets.KEY }}" } }] })],
    ["TZ=UTC a"],
  ],
  [
    "a matrix of scripts",
    [workflow({ strategy: { matrix: { s: ["a", "b"] } }, ...steps("yarn ${{ matrix.s }}") })],
    ["yarn a", "yarn b"],
  ],
  ["no pipe that hides a failure", [workflow(steps("a 2>&1 | tee log", "b || true"))], ["a"]],
  ["not a broken file", ["on: pull_request\njobs: ["], []],
])("what pull requests run: %s", (_name, workflows, lines) => {
  expect(commandsOf(...workflows).map(({ line }) => line)).toEqual(lines);
});

test.each<[string[], string]>([
  [
    ["npm ci", "npm run test:unit", "npx tsc --noEmit", "npm run lint", "npm publish"],
    "npm run lint && npx tsc --noEmit && npm run test:unit",
  ],
  [["npm run lint", "npm run lint:fix", "npm i -D @types/node", "npx playwright install"], "npm run lint && npm test"],
  [
    ["npm -w a test", "npm -w b test", "npx c8 --check-report x mocha"],
    "npm -w a test && npm -w b test && npx c8 --check-report x mocha",
  ],
  [["npm test", "npm run test -- --coverage", "npm run test:ci"], "npm test"],
  [["go vet ./...", "go test -race ./...", "go test -bench ."], "go vet ./... && go test -race ./..."],
  [
    ["cargo fmt --all -- --check", "cargo clippy", "cargo test"],
    "cargo fmt --all -- --check && cargo clippy && cargo test",
  ],
])("%j gives %s", (runs, expected) => {
  expect(offer(steps(...runs)).commands).toEqual({ setup: "npm ci", test: expected });
});

test("a script that another one runs is not run twice", () => {
  const scripts = { test: "npm run lint && vitest", lint: "eslint" };
  expect(offer(steps("npm run lint", "npm test"), { scripts }).commands.test).toBe("npm test");
});

test("a linter does not pass for a test command", () => {
  expect(offer(steps("npx eslint ."), { inferred: {} }).commands).toEqual({ build: "npx eslint ." });
});

test("Python's tools are installed in the project's environment, and run from there", () => {
  const inferred = { setup: ".venv/bin/pip install pytest", test: ".venv/bin/python -m pytest" };
  expect(
    offer(steps("pip install ruff", "ruff check .", "python -m pytest -x"), { inferred, tool: "pip" }).commands,
  ).toEqual({
    setup: ".venv/bin/pip install pytest ruff",
    test: ".venv/bin/python -m ruff check . && .venv/bin/python -m pytest -x",
  });
});

test("they are also installed in a project that has no manifest yet", () => {
  const { setup } = offer(steps("flake8 ."), { inferred: toolchainFor("python", []), tool: "pip" }).commands;
  expect(setup).toMatch(/pip install pytest flake8$/);
  expect(() => execFileSync("sh", ["-n", "-c", setup!])).not.toThrow();
});

test.each<[object, string]>([
  [steps("golangci-lint run"), "golangci-lint is not installed"],
  [steps("npm run test:e2e"), "no unit test"],
  [steps("tox -e py"), "environments of its own"],
  [steps("npx jest --shard ${{ matrix.shard }}"), "variable"],
  [steps("if true; then\n  npx jest\nfi"), "longer script"],
  [steps("npx jest | tail"), "longer script"],
  [steps("cd web\nnpx jest"), "runs in web"],
  [{ services: { db: {} }, ...steps("npx jest") }, "service container"],
])("what cannot run here is named, and left out: %j", (job, why) => {
  expect(offer(job)).toMatchObject({ commands: NODE.inferred, leftOut: [{ why: expect.stringContaining(why) }] });
});
