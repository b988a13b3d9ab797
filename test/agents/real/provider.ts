/** Points each real CLI at a scripted model, the way that a user with a provider of their own would. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter } from "node:path";
import { type Model, type Script, startModel } from "../../support/model.ts";
import { writeFiles } from "../../support/scratch.ts";
import type { Cli } from "../scenarios.ts";
import { installedBin } from "./install.ts";

const SETUPS: Record<Cli, (model: Model) => { env: Record<string, string>; home?: Record<string, string> }> = {
  copilot: ({ env }) => ({ env }),
  claude: ({ url }) => ({
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "dummy", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  }),
  codex: ({ url }) => ({
    env: { CODEX_API_KEY: "dummy" },
    home: {
      ".codex/config.toml": `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false

[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
env_key = "CODEX_API_KEY"
wire_api = "responses"
`,
    },
  }),
  opencode: ({ url }) => ({
    env: { OPENCODE_DISABLE_MODELS_FETCH: "true", OPENCODE_DISABLE_DEFAULT_PLUGINS: "true" },
    home: {
      ".local/share/opencode/auth.json": JSON.stringify({ scripted: { type: "api", key: "dummy" } }),
      ".config/opencode/opencode.json": JSON.stringify({
        model: "scripted/one",
        provider: {
          scripted: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1` },
            models: { one: { cost: { input: 100, output: 500 } } },
          },
        },
      }),
    },
  }),
  gemini: ({ url }) => ({
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "dummy", GEMINI_MODEL: "gemini-2.5-pro" },
    home: {
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      }),
    },
  }),
};

/** Variables that send every request for another host to a proxy on loopback, which refuses it. */
async function loopbackOnly() {
  const proxy = createServer((_request, response) => response.writeHead(403).end());
  proxy.on("connect", (_request, socket) => socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n"));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const PATH = [installedBin, process.env.PATH].join(delimiter);
  return { proxy, env: { PATH, HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: "127.0.0.1,localhost" } };
}

/** Writes the CLI's settings into `home`, and returns the model with the variables that Ralph needs. */
export async function provide(cli: Cli, home: string, script: Script) {
  const model = await startModel(script);
  const { proxy, env } = await loopbackOnly();
  const setup = SETUPS[cli](model);
  writeFiles(home, setup.home ?? {});
  return {
    model,
    env: { ...setup.env, ...env },
    async stop(this: void) {
      proxy.close();
      await model.stop();
    },
  };
}
