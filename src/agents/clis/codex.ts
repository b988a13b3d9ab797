import * as z from "zod";
import type { ModelProvider } from "../../sandbox/sandbox.ts";
import { type Adapter, type CliInputs, type CliRequest, type Launch, option } from "../adapter.ts";
import { on } from "../cli-events.ts";
import { classify, crash, type AgentFailure, noLogin, retryGraceMs, statusIn } from "../failure.ts";
import { CHATGPT_LOGIN, openAi } from "../providers.ts";

const Command = z.object({ type: z.literal("command_execution"), command: z.string() });
const Message = z.object({ type: z.literal("agent_message"), text: z.string() });
const FileChange = z.object({ type: z.literal("file_change"), changes: z.array(z.object({ path: z.string() })) });
const Tokens = z.object({ input_tokens: z.number(), output_tokens: z.number() });

/** Codex gives the HTTP status only as prose, if at all. */
const failureOf = (message: string): AgentFailure => classify(message, statusIn(message));

const readers = [
  on("item.started", { item: Command }, ({ item }) => ({ kind: "tool", text: `shell ${item.command}` })),
  on("item.completed", { item: Message }, ({ item }) => ({ kind: "text", text: item.text })),
  on("item.completed", { item: FileChange }, ({ item }) => [
    { kind: "tool", text: `edit ${item.changes.map(({ path }) => path).join(" ")}` },
  ]),
  on("turn.completed", { usage: Tokens.optional() }, ({ usage }) => [
    { kind: "usage", usage: { inputTokens: usage?.input_tokens, outputTokens: usage?.output_tokens } },
    { kind: "finished" },
  ]),
  on("turn.failed", { error: z.object({ message: z.string() }) }, ({ error }) => [
    { kind: "failed", failure: failureOf(error.message) },
  ]),
  // Most error events are warnings. After a rate limit, though, Codex waits for as long as the server says.
  on("error", { message: z.string() }, ({ message }) => {
    const failure = failureOf(message);
    return failure.kind === "limit" ? { kind: "stalled", failure, graceMs: retryGraceMs(failure) } : [];
  }),
];

/** A JSON string is a TOML string too. */
const setting = (key: string, value: string | boolean): string[] => ["--config", `${key}=${JSON.stringify(value)}`];

function permissions({ readOnly, sandboxed }: CliRequest): string[] {
  // Codex's own sandbox cannot start inside Ralph's, which makes the folder read-only where it must be.
  if (sandboxed) return ["--sandbox=danger-full-access"];
  if (readOnly) return ["--sandbox=read-only"];
  return ["--sandbox=workspace-write", ...setting("sandbox_workspace_write.network_access", true)];
}

function instructions({ systemPrompt }: CliRequest): string[] {
  if (!systemPrompt) return [];
  return systemPrompt.mode === "append"
    ? setting("developer_instructions", systemPrompt.text)
    : setting("model_instructions_file", systemPrompt.file);
}

const launch = (request: CliRequest): Launch => ({
  args: [
    "exec",
    "--json",
    "--ephemeral",
    "--skip-git-repo-check",
    ...setting("approval_policy", "never"),
    // A login shell resets the PATH, and the profile that would restore it is hidden in the sandbox.
    ...(request.sandboxed ? setting("allow_login_shell", false) : []),
    // These call hosts that the sandbox keeps closed.
    ...(request.sandboxed ? ["features.plugins", "analytics.enabled"].flatMap((key) => setting(key, false)) : []),
    ...permissions(request),
    ...instructions(request),
    ...option("--model", request.model),
    ...request.args,
    "-",
  ],
});

const CustomProvider = z
  .object({
    base_url: z.string(),
    env_key: z.string(),
    env_http_headers: z.record(z.string(), z.string()),
    requires_openai_auth: z.boolean(),
  })
  .partial();
const Providers = z.object({
  model_provider: z.string().default("openai"),
  model_providers: z.record(z.string(), CustomProvider).default({}),
  openai_base_url: z.string().optional(),
  chatgpt_base_url: z.string().optional(),
});
const LOCAL_MODELS: Record<string, string> = { ollama: "http://localhost:11434", lmstudio: "http://localhost:1234" };

/** Every provider of the user's settings is open, since a profile or an argument may choose any of them. */
function providers({ env, settings, logins }: CliInputs): ModelProvider[] {
  const config = Providers.safeParse(settings[0]).data ?? Providers.parse({});
  const standard = openAi({ OPENAI_BASE_URL: config.openai_base_url ?? env.OPENAI_BASE_URL });
  const custom = Object.values(config.model_providers).map(
    ({ base_url, env_key, env_http_headers = {}, requires_openai_auth }) => ({
      urls: base_url ? [base_url] : standard.urls,
      keys: [env_key ?? [], Object.values(env_http_headers), requires_openai_auth ? standard.keys : []].flat(),
    }),
  );
  const keyless = [LOCAL_MODELS[config.model_provider] ?? [], config.chatgpt_base_url ?? []].flat();
  return [
    ...(config.model_provider === "openai" ? [standard] : []),
    ...custom,
    { urls: keyless, keys: [] },
    ...(logins.length > 0 ? [CHATGPT_LOGIN] : []),
  ];
}

/** The variable that holds the provider's key, which `login status` ignores. A local model needs none. */
function keyVariable(settings: unknown): string | undefined {
  const own = Providers.safeParse(settings).data;
  const provider = own?.model_providers[own.model_provider];
  const isOpenAi = !own || own.model_provider === "openai" || provider?.requires_openai_auth;
  return provider?.env_key ?? (isOpenAi ? "CODEX_API_KEY" : undefined);
}

export const codex: Adapter = {
  program: "codex",
  package: "@openai/codex",
  loginRemedy:
    'Run `codex login`, or export CODEX_API_KEY. The sandbox hides the keychain, so keep cli_auth_credentials_store = "file".',
  loginVariables: ["CODEX_API_KEY"],
  reportsDollars: false,
  replacesSystemPrompt: true,
  variables: ["CODEX_API_KEY", "OPENAI_*"],
  profile: [
    {
      variable: "CODEX_HOME",
      inHome: ".codex",
      login: "auth.json",
      settings: ["config.toml"],
      omit: ["projects", "mcp_servers", "hooks", "notify", "plugins", "shell_environment_policy"],
    },
  ],
  providers,
  optionalHosts: ["chatgpt.com:443"],
  launch,
  readers,
  probe: {
    launch: () => ({ args: ["login", "status"] }),
    read(ended, { env, settings }) {
      if (ended.exitCode === 0) return undefined;
      if (!ended.stderr.includes("Not logged in")) return crash(ended);
      const key = keyVariable(settings[0]);
      return key === undefined || env[key] ? undefined : noLogin;
    },
  },
};
