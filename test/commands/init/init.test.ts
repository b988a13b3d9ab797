import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import { parse } from "smol-toml";
import { expect, test, vi } from "vitest";
import { runCli } from "../../../src/cli/cli.ts";
import { toolchainFor } from "../../../src/commands/init/languages.ts";
import { openModes } from "../../../src/prompts/modes.ts";
import { ralph } from "../../support/cli.ts";
import { scratch, scratchCheckout, writeFiles } from "../../support/scratch.ts";

const NODE = { "package.json": '{ "scripts": { "build": "tsc", "test": "vitest" } }', "package-lock.json": "{}" };
const [ENTER, DOWN, ERASE, CTRL_C] = ["\r", "\x1b[B", "\x15", "\x03"];

function project(files: Record<string, string> = NODE, remotes: Record<string, string> = { origin: "acme/app" }) {
  const checkout = scratchCheckout(files);
  const { root, home, env, git } = checkout;
  for (const [name, repo] of Object.entries(remotes)) git("remote", "add", name, `git@github.com:${repo}.git`);
  writeFiles(home, { "bin/.keep": "" });
  writeFileSync(join(home, "bin/codex"), "", { mode: 0o755 });
  env.PATH = `${join(home, "bin")}:${git("--exec-path")}`;
  const read = (path: string) => readFileSync(join(root, path), "utf8");
  return {
    ...checkout,
    read,
    settings: () => ({ ...parse(read("ralph.toml")) }),
    init: (...flags: string[]) => ralph(["init", ...flags], checkout),

    /** Runs `ralph init` on a terminal, and types the keys once their question shows. */
    answer: async (dialogue: [question: string, keys: string][]) => {
      let screen = "";
      const stdin = Object.assign(new PassThrough(), { isTTY: true, setRawMode() {} });
      const output = Object.assign(new PassThrough(), { isTTY: true, columns: 200, hasColors: () => false });
      output.on("data", (text) => (screen += stripVTControlCharacters(String(text))));
      const code = runCli(["init"], { stdin, stdout: output, stderr: output, env, cwd: root } as never);
      for (const [question, keys] of dialogue) {
        await vi.waitFor(() => expect(screen).toContain(question), { timeout: 60_000, interval: 5 });
        stdin.write(keys);
      }
      return { code: await code, screen };
    },
  };
}

test("--yes writes what it detects, keeps it out of git, and does nothing the second time", async () => {
  const { init, settings, read } = project(
    { ...NODE, ".gitignore": "dist\r\nout" },
    { origin: "owner/app", upstream: "acme/app" },
  );
  expect(await init("--yes")).toMatchObject({ code: 0, stdout: expect.stringContaining('test = "npm test"') });
  expect(settings()).toEqual({
    repo: "owner/app",
    upstream: "acme/app",
    setup: "npm ci",
    build: "npm run build",
    test: "npm test",
    agent: "codex",
  });
  expect((await init("--yes")).stdout).toContain("Kept ralph.toml as it is.");
  expect(read(".gitignore")).toBe("dist\r\nout\r\nralph.toml\r\n");
});

test("--yes takes the checks that CI runs on pull requests, and names those that it leaves out", async () => {
  const steps = ["npm run lint", "npm run unit", "npm run test:e2e"].map((run) => ({ run }));
  const workflow = JSON.stringify({ on: "pull_request", jobs: { checks: { steps } } });
  const { init, settings } = project({ ...NODE, ".github/workflows/ci.yml": workflow });
  expect((await init("--yes")).stdout).toContain("CI runs `npm run test:e2e`. The gate goes without it");
  expect(settings().test).toBe("npm run lint && npm run unit");
});

test("keeps all that an existing file holds", async () => {
  const before = '\uFEFF# Ours\r\nTest = "make check" # slow\r\nbuild = false\r\nagent = ["claude", "codex"]\r\n';
  const table = '\r\n[agents.mine]\r\ncommand = ["a"]\r\n';
  const { init, read, root } = project({ ...NODE, "ralph.toml": before + table }, { origin: "a/b", upstream: "c/b" });
  await init("--yes");
  expect(read("ralph.toml")).toBe(`${before}repo = "a/b"\r\nsetup = "npm ci"\r\n${table}`);
  expect(existsSync(join(root, ".gitignore"))).toBe(false);
});

test("with no GitHub remote, it prepares for task files", async () => {
  const { init, settings, root } = project({ "README.md": "" }, {});
  const { stdout } = await init("--yes", "--language", "Rust");
  expect(settings()).toEqual({ build: "cargo build", test: "cargo test", agent: "codex" });
  expect(existsSync(join(root, "ralph/prds"))).toBe(true);
  expect(stdout).toContain("ralph run --local");
});

test("--language prefers the project's own tools, and its setup passes in an empty folder", async () => {
  const own = { tool: "pnpm", setup: "pnpm install", test: "pnpm test" } as const;
  expect(toolchainFor("typescript", [own])).toEqual(own);
  await execa("sh", ["-c", toolchainFor("node", []).setup!], { cwd: scratch() });
});

test.each([
  [[], {}, "ralph init --yes"],
  [["--yes", "--language", "cobol"], {}, "node, pnpm"],
  [["--yes"], { "ralph.toml": "tset = 1" }, "ralph.toml:1"],
  [["--actions"], { "ralph.toml": "repo = false" }, "no GitHub remote"],
  [["--devcontainer"], { "ralph.toml": 'agent = "cluade"' }, "cluade"],
  [["--modes"], { ralph: "A file" }, "Cannot set the project up"],
])("init %j with %j is refused, and writes nothing", async (flags, files, hint) => {
  const { init, git } = project({ ...NODE, ...files });
  expect(await init(...flags)).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(hint) });
  expect(git("status", "--short", "--ignored")).toBe("");
});

test("asks for each value, checks it, and previews the file", async () => {
  const { answer, settings, root } = project();
  const { code, screen } = await answer([
    ["GitHub repository", `${ERASE}app${ENTER}`],
    ['It must be "owner/name"', `${ERASE}acme/other${ENTER}`],
    ["fork", ENTER],
    ["prepares", ENTER],
    ["builds", ERASE + ENTER],
    ["that tests", ` -- --run${ENTER}`],
    ["copilot (not installed)", DOWN + ENTER],
    [".gitignore?", "n"],
    ["Write this?", ENTER],
  ]);
  expect(code).toBe(0);
  expect(screen).toContain("build = false");
  expect(settings()).toEqual({
    repo: "acme/other",
    setup: "npm ci",
    build: false,
    test: "npm test -- --run",
    agent: "copilot",
  });
  expect(existsSync(join(root, ".gitignore"))).toBe(false);
});

const AGREED = ["GitHub repository", "fork", "prepares", "builds", "that tests", "Agent", ".gitignore?"].map(
  (question): [string, string] => [question, ENTER],
);

test.each([
  ["n", 0],
  [CTRL_C, 130],
])("%j at the last question leaves nothing behind", async (key, code) => {
  const { answer, git } = project();
  expect(await answer([...AGREED, ["Write this?", key]])).toMatchObject({ code });
  expect(git("status", "--short", "--ignored")).toBe("");
});

test("in a dev container, only a person switches the sandbox off", async () => {
  const { answer, init, settings, env } = project();
  env.REMOTE_CONTAINERS = "true";
  await answer([...AGREED, ['sandbox = "off"?', ENTER], ["Write this?", ENTER]]);
  expect(settings().sandbox).toBe("off");

  writeFiles(env.HOME!, { "app/ralph.toml": "" });
  expect((await init("--yes")).stdout).toContain('set sandbox = "off"');
  expect(settings().sandbox).toBeUndefined();
});

test("--modes copies prompts that Ralph accepts, and overwrites none", async () => {
  const { init, read, root } = project({ "ralph/modes/review.md": "Mine" });
  expect((await init("--modes")).stdout).toContain("Kept ralph/modes/review.md");
  expect(read("ralph/modes/review.md")).toBe("Mine");
  expect((await openModes(root)).overridden).toContain("implement");
  expect(readdirSync(root).sort()).toEqual([".git", "ralph"]);
});

test("--actions says what must leave ralph.toml before it is committed", async () => {
  const { init, root } = project();
  writeFiles(root, { "ralph.toml": 'sandbox = "off"' });
  expect((await init("--actions")).stdout).toMatch(
    /Move sandbox from ralph\.toml.*\n.*Commit the workflow and ralph\.toml/,
  );
});

test("--devcontainer fits the languages, tools and agents", async () => {
  const { init, read } = project({
    "go.mod": "",
    "package.json": "{}",
    "pnpm-lock.yaml": "",
    "ralph.toml": 'agent = "claude"\nreviewer = ["mine", "codex"]\nagents.mine.command = ["a"]',
  });
  await init("--devcontainer");
  const { features, remoteEnv, postCreateCommand } = JSON.parse(read(".devcontainer/devcontainer.json"));
  expect(Object.keys(features).map((id) => id.split("/").at(-1))).toEqual(["node:1", "github-cli:1", "go:1"]);
  expect(remoteEnv).toMatchObject({ ANTHROPIC_API_KEY: "${localEnv:ANTHROPIC_API_KEY}" });
  expect(postCreateCommand).toMatch(/^corepack enable && npm install -g @anthropic-ai\/claude-code @openai\/codex /);
  await execa("sh", ["-n", "-c", postCreateCommand]);
});
