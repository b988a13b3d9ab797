import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openProject } from "../../src/config/open.ts";
import { scratch, scratchCheckout, writeFiles } from "../support/scratch.ts";

test("flags beat variables, which beat ralph.toml, which beats the user's file", async () => {
  const { home, root, env } = scratchCheckout({ "src/a": "" });
  writeFiles(home, {
    "xdg/ralph/config.toml": `model = "user"\nbase = "user"\nparallel = 2\npoll = "2s"\nrequire_label = "user"
      sandbox_allow = { read = ["~/tools", "../common"] }\nagents.mine.command = ["~/bin/agent"]`,
    "app/ralph.toml": `model = ""\nbase = "file"\nparallel = 3\npoll = "3s"\nrequire_label = false
      sandbox_allow.env = ["A"]\nnotify.webhook = "https://hooks.example/abc"\nagents.mine.args = ["-x"]`,
  });
  const variables = { ...env, XDG_CONFIG_HOME: join(home, "xdg"), RALPH_PARALLEL: "4", RALPH_POLL: "4s" };
  const project = await openProject(join(root, "src"), variables, { parallel: 5, base: undefined, agent: ["Mine"] });

  expect(project.config).toMatchObject({
    model: "user",
    base: "file",
    poll: 4000,
    parallel: 5,
    requireLabel: undefined,
    skipLabels: ["question", "discussion", "wontfix", "duplicate", "invalid", "needs-info", "needs-triage"],
    reviewer: ["mine"],
    sandbox: "on",
    sandboxAllow: { read: [join(home, "tools"), join(home, "common")], write: [], env: ["A"], hosts: [] },
    agents: { mine: { command: [join(home, "bin/agent")], args: ["-x"] } },
  });
  expect(project).toMatchObject({ root, gitDir: join(root, ".git") });
  expect(project.stateDir).toContain(join(home, ".local/state/ralph/app-"));
  expect(project.secrets.redact("to https://hooks.example/abc")).toBe("to [redacted]");
});

test("infers what is not set, whatever git's variables say", async () => {
  const { root, env, git } = scratchCheckout({
    "package.json": '\uFEFF{ "scripts": { "build": "a", "test": "b" } }',
    "package-lock.json": "{}",
    ".gitignore": "package-lock.json\n",
    "ralph.toml": "build = false",
  });
  git("remote", "add", "origin", "gh:acme/app");
  const rewrite = {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "url.git@github.com:.insteadOf",
    GIT_CONFIG_VALUE_0: "gh:",
  };
  const { config } = await openProject(root, { ...env, ...rewrite, GIT_DIR: "/nowhere", EDITOR: "vi", PAGER: "less" });
  expect(config).toMatchObject({
    repo: "acme/app",
    setup: "npm install --no-package-lock",
    build: undefined,
    test: "npm test",
  });
});

test("a tracked file cannot reach outside the sandbox", async () => {
  const { home, root, env, git, commit } = scratchCheckout({ "ralph.toml": 'sandbox = "on"\nnotify.command = false' });
  await expect(openProject(root, env)).resolves.toMatchObject({ config: { sandbox: "on" } });

  writeFiles(home, { "container/ralph/config.toml": 'sandbox = "container"', "private.py": "" });
  await expect(openProject(root, { ...env, XDG_CONFIG_HOME: join(home, "container") })).rejects.toThrow("git tracks");

  writeFiles(root, { "ralph.toml": 'agents.a.command = ["/bin/sh", "agent.sh"]', "agent.sh": "" });
  await expect(openProject(root, { ...env, PATH: `${env.PATH}:/bin` })).resolves.toMatchObject({ root });

  const script = 'agents.a.command = ["python3", "../private.py"]';
  for (const line of [
    'SANDBOX = "Off"',
    'sandbox = "container"',
    'image = "a"',
    'sandbox_allow = { write = ["~"] }',
    '"sandbox_allow.env" = ["*"]',
    'sandbox_allow.hosts = ["*"]',
    'notify.command = "a"',
    'notify.webhook = "https://hooks.example"',
    'agents.a.command = ["~/private.py"]',
    'agents.claude.args = ["~/private.py"]',
    script,
  ]) {
    writeFiles(root, { "ralph.toml": `test = "a"\n${line}` });
    await expect(openProject(root, env)).rejects.toMatchObject({
      message: expect.stringMatching(/^ralph\.toml:2: .* git tracks/),
      fix: expect.stringContaining(join(home, ".config/ralph/config.toml")),
    });
  }
  await expect(openProject(root, { ...env, RALPH_SANDBOX: "off" })).resolves.toMatchObject({ config: { test: "a" } });

  git("rm", "--force", "ralph.toml");
  commit({ "shared/settings.toml": 'sandbox = "off"' });
  symlinkSync("shared/settings.toml", join(root, "ralph.toml"));
  await expect(openProject(root, env)).rejects.toThrow("git tracks");
  git("rm", "--cached", "shared/settings.toml");
  await expect(openProject(root, env)).resolves.toMatchObject({ config: { sandbox: "off" } });
});

test("says what is wrong with the place", async () => {
  const { root, env } = scratchCheckout();
  await expect(openProject(scratch(), env)).rejects.toThrow("is not in a git checkout");
  await expect(openProject(join(root, "gone"), env)).rejects.toThrow("There is no folder");
  await expect(openProject(root, { ...env, PATH: scratch() })).rejects.toThrow("git is not installed");
  writeFiles(root, { "ralph.toml": "#".repeat(300_000) });
  await expect(openProject(root, env)).rejects.toThrow("at most 256 KB");
  mkdirSync(join(env.HOME!, ".config/ralph/config.toml"), { recursive: true });
  await expect(openProject(root, env)).rejects.toThrow("Cannot read");
});

test("a manifest that is a link to nothing counts as missing", async () => {
  const { root, env } = scratchCheckout({ "go.mod": "module a" });
  symlinkSync("submodule/Makefile", join(root, "Makefile"));
  await expect(openProject(root, env)).resolves.toMatchObject({ config: { test: "go test ./..." } });
});

test("false clears a text, and stays false for a switch", async () => {
  const { root, env } = scratchCheckout({
    "ralph.toml": "reviewer_model = false\nsignoff = false\nmax_fix_rounds = 0",
  });
  const { config } = await openProject(root, env);
  expect([config.reviewerModel, config.signoff, config.maxFixRounds]).toEqual([undefined, false, 0]);
});
