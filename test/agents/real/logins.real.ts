import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ADAPTERS } from "../../../src/agents/registry.ts";
import type { Reply } from "../../support/model.ts";
import { writeFiles } from "../../support/scratch.ts";
import { startService } from "../../support/servers.ts";
import { CLIS } from "../scenarios.ts";
import { checkFirstAgent } from "../support.ts";
import { COPILOT_MODEL, copilotService } from "./copilot-service.ts";
import { rig } from "./rig.ts";

type Rig = Awaited<ReturnType<typeof rig>>;

function logOut({ project, home }: Rig) {
  for (const name of Object.keys(project.env)) if (/_API_KEY$|^COPILOT_/.test(name)) delete project.env[name];
  for (const path of [".config/opencode", ".local/share/opencode"]) {
    rmSync(join(home, path), { recursive: true, force: true });
  }
}

test.each(CLIS)("%s: the check tells a login from none, and calls no model", async (agent) => {
  const user = await rig(agent, { say: "Done." });
  const { requests } = user;
  expect(await checkFirstAgent(user)).toContain("has a login");

  logOut(user);
  await expect(checkFirstAgent(user)).rejects.toMatchObject({
    message: expect.stringContaining("has no login"),
    fix: ADAPTERS.get(agent)?.loginRemedy,
  });
  expect(requests).toEqual([]);
});

const STORED = {
  claude: {
    ".claude/.credentials.json": {
      claudeAiOauth: { accessToken: "dummy", refreshToken: "dummy", expiresAt: 4e12, scopes: ["user:inference"] },
    },
  },
  codex: { ".codex/auth.json": { auth_mode: "apikey", OPENAI_API_KEY: "dummy" } },
};

test.each(["claude", "codex"] as const)("%s finds its stored login from inside the sandbox", async (cli) => {
  const user = await rig(cli, { say: "Done." });
  logOut(user);
  for (const [path, login] of Object.entries(STORED[cli])) writeFiles(user.home, { [path]: JSON.stringify(login) });
  expect(await checkFirstAgent(user)).toContain("has a login");
});

test("Codex with a provider of the user's own needs that provider's key", async () => {
  const { project, sandbox, home } = await rig("codex", { say: "Done." });
  const provider = (rest: string) => ({
    ".codex/config.toml": `model_provider = "own"\n[model_providers.own]\nname = "Own"\n${rest}`,
  });
  const isReady = () =>
    checkFirstAgent({ project, sandbox }).then(
      () => true,
      () => false,
    );
  delete project.env.CODEX_API_KEY;
  writeFiles(home, provider(""));
  expect(await isReady()).toBe(true);

  writeFiles(home, provider('env_key = "OWN_KEY"'));
  expect(await isReady()).toBe(false);
  project.env.OWN_KEY = "dummy";
  expect(await isReady()).toBe(true);
});

test("OpenCode without a login does not turn to a free service", async () => {
  const user = await rig("opencode", { say: "Done." });
  logOut(user);
  expect((await user.run()).result.kind).toBe("login");
});

describe("Copilot with a GitHub account", () => {
  const TOKEN = "github_pat_dummy";

  async function subscriber(
    reply: Reply,
    variables: Record<string, string> = { COPILOT_GITHUB_TOKEN: TOKEN },
    creditsPerRequest?: number,
  ) {
    const sandboxAllow = { read: [], write: [], env: ["COPILOT_DEBUG_GITHUB_API_URL"], hosts: [] };
    const user = await rig("copilot", reply, { config: { sandboxAllow } });
    const answer = copilotService(user.model.url, TOKEN, () => url, creditsPerRequest);
    const url: string = `http://127.0.0.1:${(await startService({ answer })).port}`;
    logOut(user);
    const endpoints = { COPILOT_DEBUG_GITHUB_API_URL: url, COPILOT_API_URL: url, COPILOT_MODEL };
    Object.assign(user.project.env, endpoints, variables);
    return { ...user, check: () => checkFirstAgent(user) };
  }

  test("its token passes the check, stays out of its shell, and is billed in premium requests", async () => {
    const { check, requests, run, model } = await subscriber({ shell: ["env"], say: "Done." });
    expect(await check()).toContain("has a login");
    expect(requests).toEqual([]);

    const { used } = await run();

    expect(used).toEqual([{ agent: "copilot", inputTokens: 200, outputTokens: 40, premiumRequests: 1 }]);
    expect(model.results[0]).toContain("RALPH_TASK=7");
    expect(model.results[0]).not.toContain(TOKEN);
  });

  test.each([
    [5, "answered", 0.6],
    [0.25, "crash", 0.4],
  ])("with $%d to spend at 20 credits a request, it has %s after $%d", async (maxDollars, kind, dollars) => {
    const { run } = await subscriber({ shell: ["true", "true"], say: "Done." }, undefined, 20);
    const { result, used } = await run({ maxDollars });
    expect(result.kind).toBe(kind);
    expect(used).toMatchObject([{ dollars }]);
    expect(used[0]).not.toHaveProperty("premiumRequests");
  });

  test.each([
    ["Ralph's own token alone", { GH_TOKEN: TOKEN }],
    ["a revoked token", { COPILOT_GITHUB_TOKEN: "github_pat_revoked" }],
    ["a classic token", { COPILOT_GITHUB_TOKEN: "ghp_dummy" }],
  ])("a user with %s is told how to give it one of its own", async (_name, variables) => {
    const { check, run } = await subscriber({ say: "Done." }, variables);
    await expect(check()).rejects.toMatchObject({ fix: expect.stringContaining('"Copilot Requests"') });
    expect((await run()).result.kind).toBe("login");
  });

  test("an outage at its start is not taken for a bad login", async () => {
    const { run } = await subscriber({ say: "Done." }, { COPILOT_GITHUB_TOKEN: "github_pat_outage" });
    expect((await run()).result.kind).toBe("transient");
  });

  test("it is stopped at a rate limit, where it would wait for ever", async () => {
    const { run } = await subscriber({ status: 429, message: "Slow down.", code: "rate_limited", retryAfter: 3600 });
    expect((await run()).result).toMatchObject({ kind: "limit", resetsIn: 3_600_000 });
  });
});
