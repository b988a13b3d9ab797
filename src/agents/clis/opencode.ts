import { join } from "node:path";
import * as z from "zod";
import type { ProcessResult } from "../../process/command.ts";
import type { ModelProvider } from "../../sandbox/sandbox.ts";
import { type Adapter, type CliInputs, type CliRequest, type Launch, option } from "../adapter.ts";
import { type CliEvent, on, toolUse } from "../cli-events.ts";
import { classify, crash, type AgentFailure, limit, noLogin, retryGraceMs } from "../failure.ts";
import { CHATGPT_LOGIN, CLAUDE_LOGIN, commonProviders, loginHosts, providersWithKeys } from "../providers.ts";

const AGENT = "ralph";
const RETRYING = new RegExp(`^timestamp=.* message="stream error" .* small=false agent=${AGENT} .*error="(.*)"$`);
const CAUSE = /^timestamp=.* message=failed .*? error="((?:[^"\\]|\\.)*)"/m;

const Step = z.object({
  reason: z.string(),
  cost: z.number(),
  tokens: z.object({
    input: z.number(),
    output: z.number(),
    reasoning: z.number(),
    cache: z.object({ read: z.number(), write: z.number() }),
  }),
});
const ToolCall = z.object({ tool: z.string(), state: z.object({ input: z.looseObject({}).optional() }) });
const ErrorData = z.object({ message: z.string(), statusCode: z.number() }).partial();

const readers = [
  on("text", { part: z.object({ text: z.string() }) }, ({ part }) => ({ kind: "text", text: part.text })),
  on("tool_use", { part: ToolCall }, ({ part }) => toolUse(part.tool, part.state.input)),
  on("step_finish", { part: Step }, ({ part: { reason, cost, tokens } }) => {
    const usage = {
      inputTokens: tokens.input + tokens.cache.read + tokens.cache.write,
      outputTokens: tokens.output + tokens.reasoning,
      // OpenCode reports 0 for a model whose price it does not know.
      dollars: cost || undefined,
    };
    return reason === "stop" ? [{ kind: "usage", usage }, { kind: "finished" }] : { kind: "usage", usage };
  }),
  on("error", { error: z.object({ name: z.string(), data: ErrorData.optional() }) }, ({ error: { name, data } }) => [
    { kind: "failed", failure: classify(data?.message ?? name, data?.statusCode) },
  ]),
];

/** While OpenCode retries it prints no event, and its log has no HTTP status. Only a rate limit keeps it waiting long. */
function readLog(line: string): CliEvent[] {
  const why = RETRYING.exec(line)?.[1];
  if (why === undefined) return [];
  const classified = classify(why);
  const failure = classified.kind === "transient" ? classified : limit(why);
  return [{ kind: "stalled", failure, graceMs: retryGraceMs(failure) }];
}

/** When OpenCode itself fails, its event says only "Unexpected server error". */
function diagnose({ stderr }: ProcessResult, reported: AgentFailure | undefined): AgentFailure | undefined {
  const why = CAUSE.exec(stderr)?.[1];
  if (why === undefined || reported?.kind !== "crash") return undefined;
  return /no (?:providers|models)/i.test(why) ? noLogin : classify(why);
}

/** With no login, OpenCode would send the project to the free models of its own service, which the user never chose. */
const withoutFreeModels = ({ model, env }: CliRequest): object =>
  model?.startsWith("opencode/") || env.OPENCODE_API_KEY ? {} : { opencode: { whitelist: [] } };

function launch(request: CliRequest): Launch {
  const { readOnly, systemPrompt, cwd, model, args, attachmentFolder } = request;
  const attachments = attachmentFolder && { external_directory: { [`${attachmentFolder}/*`]: "allow" } };
  // OpenCode's own "plan" agent is not read-only: its shell can write.
  const permission = readOnly
    ? { "*": "deny", read: "allow", grep: "allow", glob: "allow", list: "allow", ...attachments }
    : { bash: { "git push*": "deny", "gh *": "deny" } };
  const config = {
    agent: {
      [AGENT]: {
        mode: "primary",
        permission,
        prompt: systemPrompt?.mode === "replace" ? `{file:${systemPrompt.file}}` : undefined,
      },
    },
    // OPENCODE_DISABLE_PROJECT_CONFIG keeps out the branch's plugins and MCP servers, but its AGENTS.md too.
    instructions: [join(cwd, "AGENTS.md"), ...(systemPrompt?.mode === "append" ? [systemPrompt.file] : [])],
    provider: withoutFreeModels(request),
    share: "disabled",
    snapshot: false,
  };
  return {
    args: [
      "run",
      "--format=json",
      "--auto",
      "--title=ralph",
      `--agent=${AGENT}`,
      "--print-logs",
      "--log-level=ERROR",
      ...option("--model", model),
      ...args,
    ],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      OPENCODE_DISABLE_PROJECT_CONFIG: "true",
      OPENCODE_DISABLE_AUTOUPDATE: "true",
    },
  };
}

const KEY_VARIABLES = [
  "OPENCODE_API_KEY",
  "ANTHROPIC_API_KEY",
  "OPENAI_API_KEY",
  "OPENROUTER_API_KEY",
  "GEMINI_API_KEY",
  "GOOGLE_GENERATIVE_AI_API_KEY",
];
const SUBSCRIPTIONS: Record<string, ModelProvider> = {
  anthropic: CLAUDE_LOGIN,
  openai: CHATGPT_LOGIN,
  "github-copilot": loginHosts("*.githubcopilot.com", "api.github.com"),
};
const CustomProviders = z.object({
  provider: z.record(
    z.string(),
    z.object({
      api: z.string().optional(),
      env: z.array(z.string()).default([]),
      options: z.looseObject({ baseURL: z.string().optional() }).optional(),
    }),
  ),
});
/** How OpenCode's settings refer to a variable. */
const VARIABLE = /\{env:(\w+)\}/g;

function providers({ env, settings, logins }: CliInputs): ModelProvider[] {
  // OpenCode is not given the variables that move a provider elsewhere.
  const common = commonProviders({});
  const configured = settings.flatMap((file) => Object.entries(CustomProviders.safeParse(file).data?.provider ?? {}));
  const custom = configured.map(([name, { api, env: keys, options: { baseURL = api, ...options } = {} }]) => {
    const url = baseURL?.replace(VARIABLE, (_reference, variable: string) => env[variable] ?? "");
    const referenced = [...JSON.stringify(options).matchAll(VARIABLE)].map(([, variable = ""]) => variable);
    return {
      urls: url ? [url] : (common[name]?.urls ?? []),
      keys: [
        ...keys,
        ...referenced.filter((variable) => /KEY|TOKEN|SECRET/i.test(variable)),
        ...(common[name]?.keys ?? []),
      ],
    };
  });
  const loggedIn = logins.flatMap((file) => Object.keys(file ?? {}));
  const keys = Object.fromEntries(KEY_VARIABLES.map((name) => [name, env[name]]));
  return [
    ...custom,
    ...providersWithKeys(keys, KEY_VARIABLES),
    ...loggedIn.flatMap((name) => [
      { urls: common[name]?.urls ?? [], keys: [] },
      ...(SUBSCRIPTIONS[name] ? [SUBSCRIPTIONS[name]] : []),
    ]),
    // OpenCode's catalogue of models and prices, and its own service.
    loginHosts("models.dev", "models.opencode.ai", "opencode.ai"),
  ];
}

export const opencode: Adapter = {
  program: "opencode",
  package: "opencode-ai",
  loginRemedy:
    "Run `opencode auth login`, or add the variable that holds your provider's key to sandbox_allow.env. " +
    "For OpenCode's own service, name the model: --model opencode/<name>.",
  loginVariables: ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENCODE_API_KEY"],
  reportsDollars: true,
  replacesSystemPrompt: true,
  variables: [...KEY_VARIABLES, "OPENCODE_DISABLE_*"],
  profile: [
    { variable: "XDG_DATA_HOME", inHome: ".local/share", subfolder: "data", login: "opencode/auth.json" },
    // The model that the user chose last.
    { variable: "XDG_STATE_HOME", inHome: ".local/state", subfolder: "state", settings: ["opencode/model.json"] },
    {
      variable: "XDG_CONFIG_HOME",
      inHome: ".config",
      subfolder: "config",
      settings: ["opencode/config.json", "opencode/opencode.json", "opencode/opencode.jsonc"],
      omit: ["mcp", "plugin"],
    },
  ],
  providers,
  launch,
  readers,
  readLog,
  diagnose,
  probe: {
    launch: (request) => ({ ...launch(request), args: ["models"] }),
    read(ended) {
      if (ended.exitCode !== 0) return crash(ended);
      return ended.stdout.trim() ? undefined : noLogin;
    },
  },
};
