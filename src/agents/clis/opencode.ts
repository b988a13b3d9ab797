import { join } from "node:path";
import { z } from "zod";
import type { ProcessResult } from "../../process/command.ts";
import type { ModelProvider } from "../../sandbox/sandbox.ts";
import {
  type Adapter,
  type CliInputs,
  type Launch,
  option,
  eventReader,
  type CliEvent,
  type CliRequest,
  toolUse,
} from "../adapter.ts";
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
const StreamEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), part: z.object({ text: z.string() }) }),
  z.object({
    type: z.literal("tool_use"),
    part: z.object({ tool: z.string(), state: z.object({ input: z.looseObject({}).optional() }) }),
  }),
  z.object({ type: z.literal("step_finish"), part: Step }),
  z.object({
    type: z.literal("error"),
    error: z.object({
      name: z.string(),
      data: z.object({ message: z.string().optional(), statusCode: z.number().optional() }).optional(),
    }),
  }),
]);

function readStep({ reason, cost, tokens }: z.infer<typeof Step>): CliEvent[] {
  const usage = {
    inputTokens: tokens.input + tokens.cache.read + tokens.cache.write,
    outputTokens: tokens.output + tokens.reasoning,
    // OpenCode reports 0 for a model whose price it does not know.
    dollars: cost || undefined,
  };
  return reason === "stop" ? [{ kind: "usage", usage }, { kind: "finished" }] : [{ kind: "usage", usage }];
}

function read(event: z.infer<typeof StreamEvent>): CliEvent[] {
  switch (event.type) {
    case "text":
      return [{ kind: "text", text: event.part.text }];
    case "tool_use":
      return [toolUse(event.part.tool, event.part.state.input)];
    case "step_finish":
      return readStep(event.part);
    case "error": {
      const { name, data } = event.error;
      return [{ kind: "failed", failure: classify(data?.message ?? name, data?.statusCode) }];
    }
  }
}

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
  reportsDollars: true,
  replacesSystemPrompt: true,
  variables: [...KEY_VARIABLES, "OPENCODE_DISABLE_*"],
  profile: {
    redirect: (folder) => ({
      XDG_CONFIG_HOME: join(folder, "config"),
      XDG_DATA_HOME: join(folder, "data"),
      XDG_STATE_HOME: join(folder, "state"),
    }),
    files: (env, home) => [
      {
        kind: "login",
        from: join(env.XDG_DATA_HOME || join(home, ".local/share"), "opencode/auth.json"),
        to: "data/opencode/auth.json",
      },
      // The model that the user chose last.
      {
        kind: "settings",
        from: join(env.XDG_STATE_HOME || join(home, ".local/state"), "opencode/model.json"),
        to: "state/opencode/model.json",
        omit: [],
      },
      ...["config.json", "opencode.json", "opencode.jsonc"].map((name) => ({
        kind: "settings" as const,
        from: join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode", name),
        to: `config/opencode/${name}`,
        omit: ["mcp", "plugin"],
      })),
    ],
  },
  providers,
  launch,
  read: eventReader(StreamEvent, read),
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
