import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProfile } from "../../src/agents/temporary-profile.ts";
import { ADAPTERS } from "../../src/agents/registry.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

async function profileWith(cli: string, files: Record<string, string>) {
  const home = scratch();
  writeFiles(home, files);
  const profile = await createProfile(ADAPTERS.get(cli)!.profile, { HOME: home }, join(home, "profile"));
  const path = (name: string) => join(home, name);
  return { profile, path, read: (name: string) => readFileSync(path(name), "utf8") };
}

const AUTH = ".local/share/opencode/auth.json";
const COPY = "profile/data/opencode/auth.json";
const login = (changes = {}) => JSON.stringify({ acme: { type: "oauth", refresh: "old", expires: 1, ...changes } });

test("settings come along as people save them, without those that run programs", async () => {
  const settings = `\uFEFF{ // Mine
    "hooks": {}, "security": { "folderTrust": {}, "auth": "key" },
  }`;
  const { read, profile } = await profileWith("gemini", { ".gemini/settings.json": settings });
  expect(JSON.parse(read("profile/.gemini/settings.json"))).toEqual({ security: { auth: "key" } });
  expect(profile.write).toEqual([]);
});

test("so does TOML, and a broken file is named", async () => {
  const { read } = await profileWith("codex", { ".codex/config.toml": 'model = "big"\r\nnotify = ["say"]\r\n' });
  expect(read("profile/config.toml").trim()).toBe('model = "big"');
  await expect(profileWith("codex", { ".codex/config.toml": "model =" })).rejects.toThrow(/Cannot read .*config\.toml/);
});

test("a shared login is renewed in place", async () => {
  const { profile, path, read } = await profileWith("codex", { ".codex/auth.json": login() });
  writeFileSync(path("profile/auth.json"), login({ refresh: "new" }));
  expect(read(".codex/auth.json")).toBe(login({ refresh: "new" }));
  expect(profile.write).toEqual([path(".codex/auth.json")]);
});

test("of a copied login, only renewed tokens go back", async () => {
  const { profile, path, read } = await profileWith("opencode", { [AUTH]: login() });
  writeFileSync(path(COPY), login({ refresh: "new", expires: 2, type: "wellknown", added: "x" }));
  await profile.saveRenewedLogins();
  expect(JSON.parse(read(AUTH))).toEqual(JSON.parse(login({ refresh: "new", expires: 2 })));
});

test("a token that another lane has renewed meanwhile is kept", async () => {
  const { profile, path, read } = await profileWith("opencode", { [AUTH]: login() });
  writeFileSync(path(AUTH), login({ refresh: "newer" }));
  await profile.saveRenewedLogins();
  expect(read(AUTH)).toBe(login({ refresh: "newer" }));
});

test("a link in the place of the copy is not followed", async () => {
  const { profile, path, read } = await profileWith("opencode", {
    [AUTH]: login(),
    other: login({ refresh: "other" }),
  });
  rmSync(path(COPY));
  symlinkSync(path("other"), path(COPY));
  await profile.saveRenewedLogins();
  expect(read(AUTH)).toBe(login());
});
