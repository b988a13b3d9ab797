import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseSettings } from "../../src/config/file.ts";
import { AGENT_SETTINGS, DEFAULTS, SETTINGS } from "../../src/config/settings.ts";
import { readVariables } from "../../src/config/variables.ts";

const read = (text: string) => parseSettings(text, "ralph.toml").layer;
const refusal = (message: string, fix: string) =>
  expect.objectContaining({ message: expect.stringContaining(message), fix: expect.stringContaining(fix) });

test.each([
  ['repo = ""\nupstream = ""\nbuild = ""\ntest = "make test"', { test: "make test" }],
  ['parallel = ""\nnotify = ""\nagent = " "', {}],
  ["build = false", { build: false }],
  ['test = "false"', { test: "false" }],
  ['\uFEFFtest = """\r\nmake\r\nmake test\r\n"""\r\n', { test: "make\nmake test" }],
  ['Sandbox = "OFF"\nAGENT = "Claude"', { sandbox: "off", agent: ["claude"] }],
  ['poll = "1h 30m"\nparallel = "4"\nmerge = "no"', { poll: 5_400_000, parallel: 4, merge: false }],
  ['trusted = ["@maintainer", ""]\nprotect = false', { trusted: ["maintainer"], protect: [] }],
  ['notify = { command = "say é" }', { "notify.command": "say é" }],
  ['[sandbox_allow]\n\tenv = ["NPM_*"]', { "sandbox_allow.env": ["NPM_*"] }],
])("reads %j", (text, values) => {
  expect(read(text).values).toEqual(values);
});

test("keeps an agent's words as they are", () => {
  expect([...read('[agents."My.Agent"]\ncommand = ["a b", ""]').agents]).toEqual([
    ["my.agent", { command: ["a b", ""] }],
  ]);
});

test.each([
  ['\n# tset = 1\ntset = "x"', 'ralph.toml:3: there is no setting called "tset"', '"test"'],
  ["maxFixRounds = 3", "ralph.toml:1:", '"max_fix_rounds"'],
  ['test_command = "x"', "test_command", '"test"'],
  ['test = """\npoll = 1\n"""\r\npoll = 5', "ralph.toml:4: poll cannot be 5", '"90s"'],
  ['[notify]\ncommand = "a"\nwebhok = "b"', "ralph.toml:3:", '"webhook"'],
  ['[agents.mine]\ncommand = ["a"]\ntest = "b"', "ralph.toml:3:", "above the first [table]"],
  ['[agents.mine]\ncommand = "a --yes"', "ralph.toml:2:", "one item for each word"],
  ['[agent.mine]\ncommand = ["a"]', "ralph.toml:1:", "[agents.<name>]"],
  ['notify = "say done"', "notify must be a table", "notify.command"],
  ['notify.webhook = "hooks.example/secret"', "notify.webhook cannot be that", "https"],
  ["parallel = 65", "cannot be 65", "from 1 to 64"],
  ["parallel = 1.5", "cannot be 1.5", "whole number"],
  ['poll = "0s"', "poll", "above zero"],
  ['agent_timeout = "30d"', "agent_timeout", '"7d"'],
  ["agent = []", "agent", "name"],
  ["test = true", "test", "false for none"],
  ['repo = "app"', "repo", "owner/name"],
  ['base = "--force"', "base", "branch"],
  ['image = "--privileged"', "image", "image"],
  ['sandbox_allow.hosts = ["localhost"]', "sandbox_allow.hosts", "localhost has a port"],
  ['sandbox_allow.hosts = ["https://example.com/"]', "sandbox_allow.hosts", "no scheme or path"],
  ['sandbox_allow.hosts = ["example.com:70000"]', "sandbox_allow.hosts", "a list of hosts"],
  ['copy = ["../.ssh/id"]', "copy", "within the checkout"],
  ['copy = [".git/config"]', "copy", "outside .git"],
  ['review = "never"', "review", '"auto", "comments", "copilot"'],
  ['test = "a"\nTest = "b"', "set twice", "Remove"],
  ['__proto__ = "a"', "no setting", "Did you mean"],
  ['test =\u00a0"a"', "ralph.toml:1:", "no-break"],
  ["\ntest = npm test", "ralph.toml:2: this is not valid TOML", "quotes"],
])("refuses %j", (text, message, fix) => {
  expect(() => read(text)).toThrow(refusal(message, fix));
});

test.each([
  [{ RALPH_MODE: "fix", RALPH_TASK: "3", RALPH_MODEL: "" }, {}],
  [{ RALPH_AGENT: "claude, Codex" }, { agent: ["claude", "codex"] }],
  [
    { RALPH_SANDBOX_ALLOW_HOSTS: "*, Example.com, [::1]:80" },
    { "sandbox_allow.hosts": ["*", "example.com", "[::1]:80"] },
  ],
  [{ RALPH_AGENT: '["claude"]' }, { agent: ["claude"] }],
  [{ RALPH_PROTECT: "*.{js,ts},docs/**" }, { protect: ["*.{js,ts}", "docs/**"] }],
  [{ RALPH_IGNORE_CHECKS: "test (linux, 20), lint" }, { ignore_checks: ["test (linux, 20)", "lint"] }],
  [
    { RALPH_MERGE: "0", RALPH_PARALLEL: " 8 ", RALPH_BUILD: "False" },
    { merge: false, parallel: 8, build: false },
  ],
  [{ RALPH_TEST: "[ -f x ] && make" }, { test: "[ -f x ] && make" }],
  [{ RALPH_NOTIFY: '{ command = "a" }', RALPH_NOTIFY_COMMAND: "b" }, { "notify.command": "b" }],
])("reads the variables %j", (env, values) => {
  expect(Object.assign({}, ...readVariables(env).map((layer) => layer.values))).toEqual(values);
});

test("names the variable that is wrong", () => {
  expect(() => readVariables({ RALPH_SANDBOX: "of" })).toThrow(refusal("RALPH_SANDBOX", '"off"'));
});

test("project.example.toml explains every setting and holds the defaults", () => {
  const example = readFileSync("project.example.toml", "utf8");
  expect(read(example).values).toEqual(DEFAULTS);
  for (const [key, { about }] of Object.entries(SETTINGS)) {
    expect(example).toContain(`# ${about}\n${key.split(".").at(-1)} = `);
  }
  for (const [key, { about }] of Object.entries(AGENT_SETTINGS)) expect(example).toContain(`# ${about}\n# ${key} = `);
});
