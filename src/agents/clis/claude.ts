import * as z from "zod";
import type { ModelProvider } from "../../sandbox/sandbox.ts";
import { type Adapter, type CliInputs, type CliRequest, type Launch, option } from "../adapter.ts";
import { type CliEvent, on, toolUse, totalUsage } from "../cli-events.ts";
import { classify, crash, noLogin } from "../failure.ts";
import { anthropic, CLAUDE_LOGIN, loginHosts, vertexUrls } from "../providers.ts";

const Block = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("tool_use"), name: z.string(), input: z.looseObject({}) }),
]);
const Tokens = z.object({
  inputTokens: z.number(),
  cacheReadInputTokens: z.number(),
  cacheCreationInputTokens: z.number(),
  outputTokens: z.number(),
});
const Result = z.object({
  // `subtype` says "success" after an API error too.
  is_error: z.boolean(),
  subtype: z.string(),
  result: z.string().optional(),
  errors: z.array(z.string()).optional(),
  api_error_status: z.number().nullish(),
  total_cost_usd: z.number().optional(),
  // Unlike `usage`, this counts sub-agents too.
  modelUsage: z.record(z.string(), Tokens).optional(),
});

function readResult(result: z.infer<typeof Result>): CliEvent[] {
  const models = result.modelUsage && Object.values(result.modelUsage);
  const sum = (...figures: (keyof z.infer<typeof Tokens>)[]): number | undefined =>
    models?.flatMap((model) => figures.map((figure) => model[figure])).reduce((a, b) => a + b, 0);
  const inputTokens = sum("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens");
  const why = result.result ?? result.errors?.join(" ") ?? result.subtype;
  return [
    totalUsage({ inputTokens, outputTokens: sum("outputTokens"), dollars: result.total_cost_usd }),
    result.is_error
      ? { kind: "failed", failure: classify(why, result.api_error_status ?? undefined) }
      : { kind: "finished", message: result.result },
  ];
}

/** A sub-agent's messages have a parent, and an API error also arrives as a message. */
const fromMainAgent = { parent_tool_use_id: z.null().optional(), error: z.undefined().optional() };
const Message = z.object({ content: z.array(Block.optional().catch(undefined)) });
const Rejection = z.object({ status: z.literal("rejected"), resetsAt: z.number() });

const readers = [
  on("assistant", { ...fromMainAgent, message: Message }, ({ message }) =>
    message.content
      .filter((block) => block !== undefined)
      .map((block) => (block.type === "text" ? { kind: "text", text: block.text } : toolUse(block.name, block.input))),
  ),
  on("rate_limit_event", { rate_limit_info: Rejection }, (event) => [
    { kind: "resets", at: event.rate_limit_info.resetsAt * 1000 },
  ]),
  // The first retries may renew a token. The rest take three minutes, and change nothing.
  on("system", { subtype: z.literal("api_retry"), attempt: z.number().min(3), error_status: z.literal(401) }, () => [
    { kind: "stalled", failure: { kind: "login", why: "the provider answered 401" }, graceMs: 0 },
  ]),
  on("result", Result.shape, readResult),
];

function permissions({ readOnly, sandboxed }: CliRequest): string[] {
  if (readOnly) return ["--tools=Read,Grep,Glob", "--permission-mode=dontAsk"];
  // The mode acceptEdits refuses harmless commands too, such as any with `&`. The sandbox makes that caution needless.
  const mode = sandboxed
    ? ["--permission-mode=bypassPermissions"]
    : ["--permission-mode=acceptEdits", "--allowedTools=Bash"];
  return [...mode, "--disallowedTools=Bash(git push *),Bash(gh *)"];
}

function launch(request: CliRequest): Launch {
  const { systemPrompt } = request;
  const flag = systemPrompt?.mode === "replace" ? "--system-prompt-file" : "--append-system-prompt-file";
  return {
    args: [
      "--print",
      "--output-format=stream-json",
      "--verbose",
      "--permission-prompts=none",
      "--no-session-persistence",
      // These two keep out the branch's hooks, plugins and MCP servers.
      "--strict-mcp-config",
      "--setting-sources=user",
      // Without this, --setting-sources would also keep out the branch's CLAUDE.md.
      `--add-dir=${request.cwd}`,
      ...(request.attachmentFolder ? [`--add-dir=${request.attachmentFolder}`] : []),
      ...permissions(request),
      ...option("--model", request.model),
      ...option("--max-budget-usd", request.maxDollars),
      ...option(flag, systemPrompt?.file),
      ...request.args,
    ],
    env: {
      // Otherwise `@path` anywhere in a prompt pastes that file in.
      CLAUDE_CODE_DISABLE_FILE_MENTIONS: "1",
      CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: "1",
      // Otherwise Claude Code keeps running after its answer, for as long as any server that it started.
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
      DISABLE_AUTOUPDATER: "1",
      ...(request.sandboxed && { IS_SANDBOX: "1", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" }),
    },
  };
}

/** These would override the variables that lead to the sandbox's proxy. */
const NETWORK_SETTINGS = ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS"].flatMap((name) => [
  `env.${name}`,
  `env.${name.toLowerCase()}`,
]);
const SettingsWithVariables = z.object({ env: z.record(z.string(), z.coerce.string()) });

function providers(inputs: CliInputs): ModelProvider[] {
  // Variables in Claude Code's settings override those of the shell.
  const fromSettings = inputs.settings.flatMap((file) =>
    Object.entries(SettingsWithVariables.safeParse(file).data?.env ?? {}),
  );
  const env = { ...inputs.env, ...Object.fromEntries(fromSettings) };
  const uses = (cloud: string): boolean => /^(1|true|yes|on)$/i.test(env[`CLAUDE_CODE_USE_${cloud}`] ?? "");
  if (uses("BEDROCK")) {
    const aws = (service: string): string => `${service}.${env.AWS_REGION || "us-east-1"}.amazonaws.com`;
    const urls = [env.ANTHROPIC_BEDROCK_BASE_URL || `https://${aws("bedrock-runtime")}`, `https://${aws("bedrock")}`];
    return [{ urls, keys: ["AWS_BEARER_TOKEN_BEDROCK", "ANTHROPIC_AUTH_TOKEN"] }, loginHosts(aws("sts"))];
  }
  if (uses("VERTEX")) {
    const urls = env.ANTHROPIC_VERTEX_BASE_URL ? [env.ANTHROPIC_VERTEX_BASE_URL] : vertexUrls(env.CLOUD_ML_REGION);
    return [{ urls, keys: ["ANTHROPIC_AUTH_TOKEN"] }, loginHosts("oauth2.googleapis.com")];
  }
  if (uses("FOUNDRY")) {
    const url = env.ANTHROPIC_FOUNDRY_BASE_URL || `https://${env.ANTHROPIC_FOUNDRY_RESOURCE}.services.ai.azure.com`;
    return [{ urls: [url], keys: ["ANTHROPIC_FOUNDRY_API_KEY"] }];
  }
  return [anthropic(env), ...(inputs.logins.length > 0 ? [CLAUDE_LOGIN] : [])];
}

export const claude: Adapter = {
  program: "claude",
  package: "@anthropic-ai/claude-code",
  loginRemedy:
    "Run `claude auth login`, or export ANTHROPIC_API_KEY. On macOS the sandbox hides the keychain: " +
    "run `claude setup-token` and export the token as CLAUDE_CODE_OAUTH_TOKEN.",
  loginVariables: ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"],
  reportsDollars: true,
  replacesSystemPrompt: true,
  variables: ["ANTHROPIC_*", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_USE_*", "CLAUDE_CODE_DISABLE_*"],
  profile: [
    { variable: "CLAUDE_CONFIG_DIR", inHome: ".", settings: [".claude.json"], omit: ["projects", "mcpServers"] },
    {
      variable: "CLAUDE_CONFIG_DIR",
      inHome: ".claude",
      login: ".credentials.json",
      settings: ["settings.json"],
      omit: ["hooks", "enabledPlugins", "extraKnownMarketplaces", "statusLine", "sandbox", ...NETWORK_SETTINGS],
    },
  ],
  providers,
  launch,
  readers,
  probe: {
    launch: () => ({ args: ["auth", "status"] }),
    read(ended) {
      if (ended.exitCode === 0) return undefined;
      return ended.stdout.includes('"loggedIn"') ? noLogin : crash(ended);
    },
  },
};
