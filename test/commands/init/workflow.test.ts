import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { parse } from "yaml";
import { findProgram } from "../../../src/process/find-program.ts";
import { ralph } from "../../support/cli.ts";
import { expectLanded } from "../../support/landed.ts";
import { App } from "../../support/github/model/app.ts";
import { scratch, scratchCheckout } from "../../support/scratch.ts";
import { test } from "../../support/world.ts";
import { ralphMain } from "../../support/world/run.ts";

const FILE = ".github/workflows/ralph.yml";

async function written(files: Record<string, string> = {}) {
  const checkout = scratchCheckout(files);
  checkout.git("remote", "add", "origin", "https://github.com/acme/app");
  expect(await ralph(["init", "--actions"], checkout)).toMatchObject({ code: 0 });
  return checkout;
}

/** Runs the workflow's shell steps as Actions does. `values` holds what its expressions stand for. */
function runner({ root, env }: { root: string; env: NodeJS.ProcessEnv }, status?: object) {
  const workflow = parse(readFileSync(join(root, FILE), "utf8"));
  const temp = scratch();
  const [summary, output] = [join(temp, "summary"), join(temp, "output")];
  writeFileSync(join(temp, "ralph"), `#!/bin/sh\nexec "${process.execPath}" "${ralphMain}" "$@"\n`, { mode: 0o755 });
  if (status) writeFileSync(join(temp, "status.json"), JSON.stringify(status));
  const machine = { ...env, GH_TOKEN: undefined, PATH: `${temp}:${env.PATH}`, RUNNER_TEMP: temp };

  async function step(name: string, values: Record<string, string> = {}, further = {}) {
    const steps = Object.values<any>(workflow.jobs).flatMap((job) => job.steps);
    const { run, env: own } = steps.find((each) => each.name === name);
    const variables = Object.entries({ ...workflow.env, ...own }).map(([key, text]) => [
      key,
      String(text).replace(/\$\{\{ (.*?) \}\}/g, (_, expression) => values[expression] ?? ""),
    ]);
    for (const file of [summary, output]) writeFileSync(file, "");
    const { exitCode, all } = await execa("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", run], {
      cwd: root,
      env: {
        ...machine,
        GITHUB_STEP_SUMMARY: summary,
        GITHUB_OUTPUT: output,
        ...Object.fromEntries(variables),
        ...further,
      },
      extendEnv: false,
      reject: false,
      all: true,
    });
    const outputs = Object.fromEntries(
      readFileSync(output, "utf8")
        .split("\n")
        .map((line) => line.split("=")),
    );
    return { exitCode, log: all, summary: readFileSync(summary, "utf8"), outputs };
  }
  return { step, temp };
}

const backlog = (...states: string[]) => ({
  tasks: states.map((state, index) => ({ id: String(index + 1), title: "A task", state, step: "any", why: "Why." })),
});
const CHOOSE = "Choose the issues for this round";

test("actionlint accepts the workflow, with every agent and tool", async ({ skip }) => {
  skip(!findProgram("actionlint", process.env.PATH), "actionlint is not on the PATH");
  const everything: Record<string, string> = {
    "ralph.toml": 'agent = ["copilot", "claude", "codex"]\nreviewer = ["gemini", "opencode"]',
    "package.json": "{}",
    "bun.lock": "",
    "go.mod": "",
    "pyproject.toml": "",
    "uv.lock": "",
  };
  const ownAgent = { "ralph.toml": 'agent = "mine"\nagents.mine.command = ["a"]' };
  for (const files of [{}, everything, ownAgent]) {
    const { root } = await written(files);
    expect(await execa("actionlint", [FILE], { cwd: root, reject: false })).toMatchObject({ stdout: "", exitCode: 0 });
  }
});

test("names all that is missing before it installs anything", async () => {
  const { step } = runner(await written());
  const name = "Check the variable and the secrets";
  const { exitCode, log } = await step(name);
  expect(exitCode).toBe(1);
  expect(log).toMatch(/^::error::.*RALPH_SOURCE.*\n::error::.*RALPH_TOKEN.*\n::error::.*COPILOT_GITHUB_TOKEN.*$/);
  const all = {
    "vars.RALPH_SOURCE": "a",
    "secrets.RALPH_TOKEN != ''": "true",
    "secrets.COPILOT_GITHUB_TOKEN != ''": "true",
  };
  expect(await step(name, all)).toMatchObject({ exitCode: 0, log: "" });
  const asApp = { ...all, "secrets.RALPH_TOKEN != ''": "false", "vars.RALPH_APP_ID": "12" };
  expect((await step(name, asApp)).log).toMatch(/^::error::.*RALPH_APP_PRIVATE_KEY.*$/);
  expect((await step(name, { ...asApp, "secrets.RALPH_APP_PRIVATE_KEY != ''": "true" })).exitCode).toBe(0);
});

test("notices a ralph.toml that was left out of git", async () => {
  const checkout = await written({ "ralph.toml": "merge = false" });
  const { step } = runner(checkout);
  expect(await step("Check that ralph.toml is committed")).toMatchObject({ exitCode: 0 });
  checkout.git("rm", "ralph.toml");
  expect(await step("Check that ralph.toml is committed")).toMatchObject({ exitCode: 1 });
});

test("gives git the token without storing it", async () => {
  const checkout = await written();
  const env = { ...checkout.env, GITHUB_SERVER_URL: "https://code.example", GH_TOKEN: "the-token" };
  await runner(checkout).step("Set up git", {}, env);
  const { stdout } = await execa("git", ["credential", "fill"], {
    env,
    extendEnv: false,
    input: "url=https://code.example\n",
  });
  expect(stdout).toContain("password=the-token");
  expect(readFileSync(join(checkout.home, ".gitconfig"), "utf8")).not.toContain("the-token");
});

test.for<[string[], Record<string, string>, string[]]>([
  [["waiting", "blocked", "ready", "needs-person", "working", "done"], {}, ["3", "1", "5"]],
  [[], {}, []],
  [["blocked", "needs-person"], { "inputs.label": "search" }, []],
  [["done", "ignored"], { "inputs.label": "search" }, ["feature"]],
  [["ready"], { "inputs.round": "51" }, []],
  [Array(300).fill("ready"), {}, Array.from({ length: 256 }, (_, index) => String(index + 1))],
])("chooses the work, case %#", async ([states, inputs, work]) => {
  const { step } = runner(await written(), backlog(...states));
  const { outputs } = await step(CHOOSE, { "inputs.round": "1", ...inputs });
  expect(outputs.work).toBe(JSON.stringify(work));
});

test("a round that changed nothing is the last", async () => {
  const { step } = runner(await written(), backlog("ready"));
  const { outputs } = await step(CHOOSE, { "inputs.round": "1" });
  const second = await step(CHOOSE, { "inputs.round": "2", "inputs.before": outputs.fingerprint });
  expect(second).toMatchObject({ outputs: { work: "[]" }, summary: expect.stringContaining("changed nothing") });
});

test("a title stays text in the summary", async () => {
  const tasks = [{ id: "1", title: "a | <b>\n@owner é", state: "ready", why: "[x](y)" }];
  const { summary } = await runner(await written(), { tasks }).step("Write the summary");
  expect(summary).toContain(
    "| #1 | <code>a &#124; &#60;b&#62; &#64;owner é</code> | ready | <code>&#91;x&#93;&#40;y&#41;</code> |",
  );
});

test.for([
  [2, 0, "#7: stopped at a limit\n"],
  [3, 0, "#7: waits for a person\n"],
  [1, 1, "#7: failed\n"],
] as const)("Ralph's exit code %i ends the job with %i", async ([code, exitCode, summary]) => {
  const { step, temp } = runner(await written());
  writeFileSync(join(temp, "ralph"), `#!/bin/sh\nexit ${code}\n`);
  expect(await step("Run Ralph", { "matrix.issue": "7" })).toMatchObject({ exitCode, summary });
});

test("a round takes the ready issue to a merge, and starts the next", async ({ world, github }) => {
  const { repo, user } = world.onGitHub();
  const first = repo.openIssue();
  repo.openIssue({ blockedBy: [first] });
  await ralph(["init", "--actions"], user);
  const { step } = runner(user);
  const { id, privateKey } = new App(github).install(repo);
  const values = { "vars.RALPH_APP_ID": String(id), "secrets.RALPH_APP_PRIVATE_KEY": privateKey, "inputs.round": "1" };
  const plan = async () => {
    expect(await step("Read the backlog", values)).toMatchObject({ exitCode: 0 });
    return (await step(CHOOSE, values)).outputs;
  };

  const { work, fingerprint } = await plan();
  expect(work).toBe('["1"]');
  expect(await step("Run Ralph", { ...values, "matrix.issue": "1" })).toMatchObject({ summary: "#1: done\n" });
  expectLanded(first);

  github.intercept(/dispatches/, () => ({ status: 204 }));
  await step(
    "Start the next round",
    { ...values, "github.token": github.tokenOf("maintainer"), "needs.plan.outputs.fingerprint": fingerprint },
    {
      GITHUB_REPOSITORY: repo.name,
      GITHUB_REF_NAME: "main",
      GITHUB_WORKFLOW_REF: `${repo.name}/${FILE}@refs/heads/main`,
    },
  );
  expect(github.requests.at(-1)).toMatchObject({
    name: "POST /repos/acme/app/actions/workflows/ralph.yml/dispatches",
    login: "maintainer",
    json: { ref: "main", inputs: { label: "", round: "2", before: fingerprint } },
  });
  expect((await plan()).work).toBe('["2"]');
});
