import { readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ADAPTERS } from "../../src/agents/registry.ts";
import { withRenewedTokens } from "../../src/agents/stored-login.ts";
import { createProfile, rememberStoredSecrets } from "../../src/agents/temporary-profile.ts";
import type { Sandbox } from "../../src/sandbox/sandbox.ts";
import { writeFiles } from "../support/scratch.ts";
import { load, player } from "./recording.ts";
import { projectWith, runOnce } from "./support.ts";

function userOf(cli: string, files: Record<string, string>) {
  const project = projectWith({});
  const adapter = ADAPTERS.get(cli)!;
  const path = (name: string) => join(project.root, name);
  writeFiles(project.root, files);
  return {
    project,
    adapter,
    path,
    read: (name: string) => readFileSync(path(name), "utf8"),
    open: (folder = "profile") => createProfile(adapter, project, path(folder)),
    /** Saves a login as Claude Code does, by renaming. */
    save(this: void, name: string, value: object) {
      writeFileSync(path(`${name}.new`), JSON.stringify(value));
      renameSync(path(`${name}.new`), path(name));
    },
  };
}

test("settings come along as people save them, without those that run programs", async () => {
  const settings = `\uFEFF{ // Mine
    "hooks": {}, "security": { "folderTrust": {}, "auth": "key" },
  }`;
  const { read, open } = userOf("gemini", { ".gemini/settings.json": settings });
  await open();
  expect(JSON.parse(read("profile/.gemini/settings.json"))).toEqual({ security: { auth: "key" } });
});

test("so does TOML, and a broken file is named", async () => {
  const { read, open } = userOf("codex", { ".codex/config.toml": 'model = "big"\r\nnotify = ["say"]\r\n' });
  await open();
  expect(read("profile/config.toml").trim()).toBe('model = "big"');
  await expect(userOf("codex", { ".codex/config.toml": "model =" }).open()).rejects.toThrow(
    /Cannot read .*config\.toml/,
  );
});

const login = (changes = {}) => ({
  claudeAiOauth: {
    accessToken: "first-access-token",
    refreshToken: "first-refresh-token",
    expiresAt: 2,
    type: "max",
    ...changes,
  },
});
const RENEWED = { accessToken: "second-access-token", refreshToken: "second-refresh-token", expiresAt: 3 };
const EMPTY = { accessToken: "", refreshToken: "", expiresAt: 0 };

test.each<[string, current: object, returned: unknown, saved: object]>([
  ["renewed tokens, and nothing else", login(), login({ ...RENEWED, type: "other", added: 1 }), login(RENEWED)],
  ["no empty tokens", login(), login(EMPTY), login()],
  ["no half of a login", login(), login({ ...RENEWED, refreshToken: "" }), login()],
  ["no login that lacks a token", login(), login({ ...RENEWED, refreshToken: undefined }), login()],
  ["no older login", login(), login({ ...RENEWED, expiresAt: 1 }), login()],
  [
    "nothing over a login that changed meanwhile",
    login({ refreshToken: "own" }),
    login(RENEWED),
    login({ refreshToken: "own" }),
  ],
  ["nothing after the user logged out", {}, login(RENEWED), {}],
  ["no emptied file", login(), {}, login()],
])("the user's login takes %s", (_name, current, returned, saved) => {
  expect(withRenewedTokens(current, login(), returned)).toEqual(saved);
});

const OWN = ".claude/.credentials.json";
const claudeUser = () => userOf("claude", { [OWN]: JSON.stringify(login()) });

test("of two lanes that renew together, the loser leaves the winner's login alone and learns of it", async () => {
  const { open, save, read, project } = claudeUser();
  const [winner, loser] = [await open("one"), await open("two")];
  save("one/.credentials.json", login(RENEWED));
  save("two/.credentials.json", login(EMPTY));
  expect([await loser.close(), await winner.close()]).toEqual([true, false]);
  expect(JSON.parse(read(OWN))).toEqual(login(RENEWED));
  expect(project.secrets.values).toContain(RENEWED.refreshToken);
});

test.each([
  [true, "transient"],
  [false, "login"],
])("a call whose login is refused is tried again if another renewed it meanwhile: %s", async (renewed, kind) => {
  const project = projectWith({ agent: ["claude"], sandbox: "on" }, { claude: "" });
  writeFiles(project.root, { [OWN]: JSON.stringify(login()) });
  const refusing = player(load("claude/wrong-key"));
  const run: Sandbox["run"] = (job, supervision) => {
    if (renewed) writeFiles(project.root, { [OWN]: JSON.stringify(login(RENEWED)) });
    return refusing.run(job, supervision);
  };
  expect((await runOnce({ project, sandbox: { ...refusing, run } })).result.kind).toBe(kind);
});

test("a renewed token reaches the user and the other lanes while the call still runs", async () => {
  const { open, save, read } = claudeUser();
  const lanes = [await open("one"), await open("two")];
  save("one/.credentials.json", login(RENEWED));
  await expect.poll(() => JSON.parse(read("two/.credentials.json")), { timeout: 60_000 }).toEqual(login(RENEWED));
  expect(JSON.parse(read(OWN))).toEqual(login(RENEWED));
  for (const lane of lanes) await lane.close();
});

test("a link in the place of the copy is neither read nor written through", async () => {
  const { open, save, path, read } = claudeUser();
  const profile = await open();
  save("other", login(RENEWED));
  rmSync(path("profile/.credentials.json"));
  symlinkSync(path("other"), path("profile/.credentials.json"));
  save(OWN, login({ refreshToken: "own" }));
  await profile.close();
  expect([OWN, "other"].map((name) => JSON.parse(read(name)))).toEqual([
    login({ refreshToken: "own" }),
    login(RENEWED),
  ]);
});

test.each([
  ["claude", OWN, JSON.stringify(login()), ["first-access-token", "first-refresh-token"]],
  [
    "claude",
    ".claude/settings.json",
    '{ "env": { "ANTHROPIC_AUTH_TOKEN": "dummy-gateway-key" }, "model": "claude-sonnet-4-5" }',
    ["dummy-gateway-key"],
  ],
  [
    "codex",
    ".codex/config.toml",
    'env_key = "MY_PROVIDER_KEY"\nexperimental_bearer_token = "dummy-bearer-token"',
    ["dummy-bearer-token"],
  ],
  [
    "copilot",
    ".copilot/config.json",
    '{ "copilotTokens": { "https://github.com:me": "gho_dummy0123456789dummy0123456789abcdef" } }',
    ["gho_dummy0123456789dummy0123456789abcdef"],
  ],
  [
    "opencode",
    ".local/share/opencode/auth.json",
    '{ "acme": { "type": "api", "key": "dummy-acme-key" } }',
    ["dummy-acme-key"],
  ],
])("%s: the secrets in %s are known", (cli, file, text, secrets) => {
  const { adapter, project } = userOf(cli, { [file]: text });
  rememberStoredSecrets(adapter, project);
  expect(project.secrets.values).toEqual(secrets);
});
