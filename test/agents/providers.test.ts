/** Which hosts each CLI may reach, and which of them get a key. Nothing is connected to. */
import { expect, test } from "vitest";
import { providerAccess } from "../../src/agents/access.ts";
import { ADAPTERS } from "../../src/agents/registry.ts";
import { jobEnvironment } from "../../src/sandbox/environment.ts";
import { policyFor } from "../../src/sandbox/network/open-hosts.ts";
import { accessTo, destinationOf } from "../../src/sandbox/network/policy.ts";
import { keysFor, withStandInKeys } from "../../src/sandbox/network/stand-in-keys.ts";
import { writeFiles } from "../support/scratch.ts";
import { projectWith } from "./support.ts";

const KEY = "dummy-provider-key";
type Texts = Record<string, string>;

/** What happens to a request to each address: it is `closed`, `open`, or gets the `key`. */
async function reachOf(cli: string, variables: Texts, files: Texts, addresses: string[], allowed: string[] = []) {
  const project = projectWith({
    agent: [cli],
    sandbox: "on",
    sandboxAllow: { read: [], write: [], env: allowed, hosts: [] },
  });
  Object.assign(project.env, variables);
  writeFiles(project.root, files);
  const agent = {
    read: [],
    write: [],
    ...(await providerAccess(project, ADAPTERS.get(cli))),
  };
  const job = { argv: [], cwd: "/", agent };
  const { env, keys } = withStandInKeys(jobEnvironment(project, job), agent);
  expect(JSON.stringify(env)).not.toContain(KEY);
  const reach = (url: URL) => {
    if (!accessTo(policyFor(project, job), destinationOf(url))) return "closed";
    return keysFor(keys, url).some(({ key }) => key === KEY) ? "key" : "open";
  };
  return Object.fromEntries(addresses.map((address) => [address, reach(new URL(address))]));
}

const [ANTHROPIC, OPENAI, OWN] = ["https://api.anthropic.com", "https://api.openai.com", "https://llm.example.com"];

test.each<[cli: string, name: string, variables: Texts, files: Texts, reach: Texts]>([
  [
    "copilot",
    "a GitHub account",
    { COPILOT_GITHUB_TOKEN: KEY },
    {},
    {
      "https://api.github.com": "key",
      "https://api.business.githubcopilot.com": "key",
      "https://github.com": "closed",
    },
  ],
  [
    "copilot",
    "an enterprise",
    { COPILOT_GITHUB_TOKEN: KEY, GH_HOST: "acme.ghe.com" },
    {},
    { "https://copilot-api.acme.ghe.com": "key", "https://api.github.com": "closed" },
  ],
  [
    "copilot",
    "a local model",
    { COPILOT_OFFLINE: "true", COPILOT_PROVIDER_BASE_URL: "http://localhost:11434/v1", COPILOT_GITHUB_TOKEN: KEY },
    {},
    { "http://127.0.0.1:11434": "open", "https://api.github.com": "closed" },
  ],
  [
    "claude",
    "a key",
    { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY },
    {},
    { [ANTHROPIC]: "key", [OPENAI]: "closed", "https://claude.ai": "closed" },
  ],
  [
    "claude",
    "a gateway in its settings",
    { ANTHROPIC_AUTH_TOKEN: KEY },
    { ".claude/settings.json": `{ "env": { "ANTHROPIC_BASE_URL": "${OWN}" } }` },
    { [OWN]: "key", [ANTHROPIC]: "closed" },
  ],
  [
    "claude",
    "a key in a header",
    { ANTHROPIC_BASE_URL: OWN, ANTHROPIC_CUSTOM_HEADERS: `X-Team: a\nX-Gateway-Auth: Bearer ${KEY}` },
    {},
    { [OWN]: "key" },
  ],
  [
    "claude",
    "a stored login",
    {},
    { ".claude/.credentials.json": "{}" },
    { [ANTHROPIC]: "open", "https://platform.claude.com": "open" },
  ],
  [
    "claude",
    "Bedrock",
    { CLAUDE_CODE_USE_BEDROCK: "1", AWS_REGION: "eu-west-1", AWS_BEARER_TOKEN_BEDROCK: KEY },
    {},
    { "https://bedrock-runtime.eu-west-1.amazonaws.com": "key", "https://s3.amazonaws.com": "closed" },
  ],
  ["codex", "a key", { CODEX_API_KEY: KEY }, {}, { [OPENAI]: "key", "https://chatgpt.com": "closed" }],
  [
    "codex",
    "a provider of its own",
    { OWN_KEY: KEY, OPENAI_API_KEY: `${KEY}-2` },
    {
      ".codex/config.toml": `model_provider = "own"\nmodel_providers.own = { base_url = "${OWN}/v1", env_key = "OWN_KEY" }`,
    },
    { [OWN]: "key", [OPENAI]: "closed" },
  ],
  ["codex", "Ollama", {}, { ".codex/config.toml": 'model_provider = "ollama"' }, { "http://localhost:11434": "open" }],
  [
    "opencode",
    "a key and a login",
    { OPENROUTER_API_KEY: KEY },
    { ".local/share/opencode/auth.json": '{ "groq": {} }' },
    { "https://openrouter.ai": "key", "https://api.groq.com": "open", [OPENAI]: "closed" },
  ],
  [
    "opencode",
    "a provider of its own",
    { OWN_KEY: KEY },
    {
      ".config/opencode/opencode.json": `{ "provider": { "own": { "options": { "baseURL": "${OWN}", "apiKey": "{env:OWN_KEY}" } } } }`,
    },
    { [OWN]: "key" },
  ],
  [
    "gemini",
    "a key",
    { GEMINI_API_KEY: KEY },
    {},
    { "https://generativelanguage.googleapis.com": "key", "https://storage.googleapis.com": "closed" },
  ],
])("%s with %s", async (cli, _name, variables, files, reach) => {
  expect(await reachOf(cli, variables, files, Object.keys(reach))).toEqual(reach);
});

test("another provider's key from sandbox_allow.env is a stand-in too", async () => {
  for (const agent of ["claude", "a custom command"]) {
    expect(await reachOf(agent, { OPENAI_API_KEY: KEY }, {}, [OPENAI], ["OPENAI_*"])).toEqual({ [OPENAI]: "key" });
  }
});
