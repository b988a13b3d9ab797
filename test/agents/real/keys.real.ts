/**
 * Each real CLI calls its provider's usual HTTPS address, behind a company's proxy that leads those names to loopback and
 * refuses all others.
 */
import type { RequestListener } from "node:http";
import { delimiter } from "node:path";
import { expect } from "vitest";
import { expectLanded } from "../../support/landed.ts";
import { startModel } from "../../support/model.ts";
import { passTo, startCompanyProxy, startService } from "../../support/servers.ts";
import { approved, complete, test } from "../../support/world.ts";
import { type Cli, CLIS } from "../scenarios.ts";
import { COPILOT_MODEL, copilotService } from "./copilot-service.ts";
import { installedBin } from "./install.ts";

const KEY = "dummy0provider0key0123456789";
/** All that the job can read of its own variables and files. */
const SEARCH = `cat /proc/[0-9]*/environ | tr '\\0' '\\n' | grep -e StandIn -e provider0key | sort -u; grep -rIs 'provider[0]key0' /tmp ~/.local/state`;

interface Setup {
  hosts: string[];
  env: Record<string, string>;
  model?: string;
  home?: Record<string, object>;
  service?: (model: string) => RequestListener;
}

const SETUPS: Record<Cli, Setup> = {
  copilot: {
    hosts: ["api.github.com", "api.individual.githubcopilot.com"],
    env: { COPILOT_GITHUB_TOKEN: `github_pat_${KEY}`, COPILOT_MODEL },
    service: (model) => copilotService(model, `github_pat_${KEY}`, () => "https://api.individual.githubcopilot.com"),
  },
  claude: { hosts: ["api.anthropic.com"], env: { ANTHROPIC_API_KEY: `sk-ant-api03-${KEY}` } },
  codex: { hosts: ["api.openai.com"], env: { CODEX_API_KEY: `sk-${KEY}` }, model: "scripted" },
  opencode: {
    hosts: ["llm.example.test"],
    env: { OWN_KEY: KEY, OPENCODE_DISABLE_MODELS_FETCH: "true", OPENCODE_DISABLE_DEFAULT_PLUGINS: "true" },
    home: {
      ".config/opencode/opencode.json": {
        model: "own/one",
        provider: {
          own: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: "https://llm.example.test/v1", apiKey: "{env:OWN_KEY}" },
            models: { one: {} },
          },
        },
      },
    },
  },
  gemini: {
    hosts: ["generativelanguage.googleapis.com"],
    env: { GEMINI_API_KEY: KEY, GEMINI_MODEL: "gemini-2.5-pro" },
    home: { ".gemini/settings.json": { security: { auth: { selectedType: "gemini-api-key" } } } },
  },
};

test.for(CLIS)(
  "%s merges an issue over TLS: the provider gets the key and the job does not",
  async (cli, { world, onTestFinished }) => {
    const { hosts, env, home = {}, service, model: modelName } = SETUPS[cli];
    const model = await startModel((prompt) =>
      prompt.includes("<verdict>")
        ? { say: approved() }
        : { shell: [SEARCH, "echo Task 1 > src/task-1.txt"], say: complete() },
    );
    onTestFinished(model.stop);
    const answer = service?.(model.url) ?? passTo(new URL(model.url).port);
    const services = await Promise.all(hosts.map((tlsName) => startService({ tlsName, answer })));
    const proxy = await startCompanyProxy(
      Object.fromEntries(hosts.map((host, index) => [host, services[index]!.port])),
    );
    const { repo, user } = world.onGitHub({
      settings: { agent: cli, sandbox: "on", review: "comments", model: modelName },
    });
    const PATH = [installedBin, process.env.PATH].join(delimiter);
    Object.assign(user.env, env, proxy.env, { PATH, NODE_EXTRA_CA_CERTS: services[0]!.caFile });
    for (const [path, settings] of Object.entries(home)) user.write({ [`../${path}`]: JSON.stringify(settings) });
    const issue = repo.openIssue();

    const { events } = await user.ralph("run", "--json").exits(0);

    expectLanded(issue);
    const sent = JSON.stringify(services.flatMap(({ requests }) => requests));
    expect(sent).toContain(KEY);
    expect(sent).not.toContain("StandIn");
    expect(model.results[0]).toContain("StandIn");
    expect(model.results[0]).not.toContain(KEY);
    expect(events.filter(({ type }) => type === "hosts-refused")).toEqual([]);
  },
);
