import { dirname, join } from "node:path";
import * as z from "zod";
import type { Usage } from "../../events.ts";
import type { ProcessResult } from "../../process/command.ts";
import type { ModelProvider } from "../../sandbox/sandbox.ts";
import { type Adapter, type CliInputs, type CliRequest, type Launch, option } from "../adapter.ts";
import { on, toolUse, totalUsage } from "../cli-events.ts";
import { classify, crash, type AgentFailure, limit, statusIn } from "../failure.ts";

const USAGE_FILE = "usage.json";
const COMMON = ["--no-auto-update", "--disable-builtin-mcps", "--no-remote-export", "--no-ask-user"];
/** An AI credit costs one cent, and Copilot counts in billionths of a credit. */
const CREDITS_PER_DOLLAR = 100;
const NANO = 1e9;
/** Copilot refuses a lower `--max-ai-credits`. */
const FEWEST_CREDITS = 30;
const MODEL_REFUSED = /Model ".*" .*is not available/;
const NO_LOGIN =
  /No authentication information|Classic Personal Access Tokens|could not be validated|Authentication failed|Failed to load models/;

/** A sub-agent's events have an `agentId`, and its messages are not the answer. */
const fromMainAgent = { agentId: z.undefined().optional() };
const SessionError = z.object({ errorType: z.string(), message: z.string(), statusCode: z.number().optional() });
const Credits = z.object({ totalNanoAiu: z.number().optional(), aiCreditsStatus: z.string().optional() });
const ToolCall = z.object({ toolName: z.string(), arguments: z.looseObject({}).optional().catch(undefined) });
const OutOfCredits = z.object({ error: z.object({ code: z.literal("session_limits_exhausted") }) });
const Requests = z.object({ premiumRequests: z.number().optional() });
const Totals = Credits.extend({
  totalPremiumRequestCost: z.number().optional(),
  modelMetrics: z.record(
    z.string(),
    z.object({ usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }) }),
  ),
});

/** Copilot also reports 0 where something else is billed, such as a provider of the user's. */
const priced = (premiumRequests?: number): number | undefined => premiumRequests || undefined;

/** Copilot reports 0 credits where it knows of none too, so 0 is a price only if it says that its count is complete. */
function dollarsOf({ totalNanoAiu, aiCreditsStatus }: z.infer<typeof Credits>): number | undefined {
  if (totalNanoAiu === undefined || (totalNanoAiu === 0 && aiCreditsStatus !== "complete")) return undefined;
  return totalNanoAiu / (NANO * CREDITS_PER_DOLLAR);
}

const creditLimit = (dollars: number | undefined): number | undefined =>
  dollars === undefined ? undefined : Math.max(FEWEST_CREDITS, Math.ceil(dollars * CREDITS_PER_DOLLAR));

function failureOf({ errorType, message, statusCode }: z.infer<typeof SessionError>): AgentFailure {
  if (errorType === "rate_limit" || errorType === "quota") return limit(message);
  if (errorType === "authentication" || errorType === "authorization") return { kind: "login", why: message };
  return classify(message, statusCode);
}

const readers = [
  on("assistant.message", { ...fromMainAgent, data: z.object({ content: z.string() }) }, ({ data }) => [
    { kind: "text", text: data.content },
  ]),
  on("tool.execution_start", { ...fromMainAgent, data: ToolCall }, ({ data }) =>
    toolUse(data.toolName, data.arguments),
  ),
  // At its limit Copilot skips the model's tool calls, and then exits as if it had finished.
  on("tool.execution_complete", { data: OutOfCredits }, () => [
    { kind: "cut-short", failure: { kind: "crash", why: "it has spent the AI credits that it was allowed" } },
  ]),
  on("session.usage_checkpoint", { ...fromMainAgent, data: Credits }, ({ data }) =>
    totalUsage({ dollars: dollarsOf(data) }),
  ),
  on("session.error", { ...fromMainAgent, data: SessionError }, ({ data }) => {
    const failure = failureOf(data);
    // After a rate limit Copilot waits for ever to be told whether to switch models.
    return data.errorType === "rate_limit" ? { kind: "stalled", failure, graceMs: 0 } : { kind: "failed", failure };
  }),
  on("result", { exitCode: z.number(), usage: Requests.optional() }, ({ exitCode, usage }) => {
    const used = totalUsage({ premiumRequests: priced(usage?.premiumRequests) });
    return exitCode === 0 ? [used, { kind: "finished" }] : used;
  }),
];

function readTotals(json: unknown): Usage | undefined {
  const totals = Totals.safeParse(json).data;
  if (!totals) return undefined;
  const [models, dollars] = [Object.values(totals.modelMetrics), dollarsOf(totals)];
  if (models.length === 0) return dollars ? { dollars } : undefined;
  return {
    inputTokens: models.reduce((sum, { usage }) => sum + usage.inputTokens, 0),
    outputTokens: models.reduce((sum, { usage }) => sum + usage.outputTokens, 0),
    premiumRequests: priced(totals.totalPremiumRequestCost),
    dollars,
  };
}

function permissions({ readOnly, sandboxed }: CliRequest): string[] {
  // Denying the write tool is not enough, since the shell writes too.
  if (readOnly) return ["--available-tools=view,grep,glob"];
  const reach = sandboxed ? ["--allow-all-paths", "--allow-all-urls"] : [];
  return ["--deny-tool=shell(git push)", "--deny-tool=shell(gh:*)", ...reach];
}

function launch(request: CliRequest): Launch {
  const { folder, systemPrompt } = request;
  return {
    // With -p, Copilot would ignore standard input.
    args: [
      ...COMMON,
      "--output-format=json",
      "--stream=off",
      "--allow-all-tools",
      ...permissions(request),
      ...option("--add-dir", request.attachmentFolder),
      ...option("--usage-output-file", join(folder, USAGE_FILE)),
      ...option("--model", request.model),
      ...option("--max-ai-credits", creditLimit(request.maxDollars)),
      ...request.args,
    ],
    env: {
      // Otherwise Copilot waits ten minutes for a server that the agent left running.
      COPILOT_TASK_WAIT_TIMEOUT_SECONDS: "3",
      // "true" would load the branch's hooks, plugins and MCP servers.
      COPILOT_ALLOW_ALL: "false",
      ...(systemPrompt && { COPILOT_CUSTOM_INSTRUCTIONS_DIRS: dirname(systemPrompt.file) }),
    },
  };
}

/** What goes wrong before its first request to a model, Copilot reports only on standard error. */
function diagnose({ stderr }: ProcessResult, reported?: AgentFailure): AgentFailure | undefined {
  if (reported) return undefined;
  const errors = stderr.split("\n").filter((line) => line.startsWith("Error:"));
  const why = errors.join(" ") || stderr.trim();
  if (MODEL_REFUSED.test(stderr)) return { kind: "model", why };
  if (!NO_LOGIN.test(stderr)) return undefined;
  // Copilot also blames the token when GitHub is out of reach.
  const failure = classify(stderr, statusIn(stderr));
  return failure.kind === "transient" || failure.kind === "limit" ? { ...failure, why } : { kind: "login", why };
}

const SavedLogins = z.object({ loggedInUsers: z.array(z.object({ host: z.string() })) });

function providers({ env, settings }: CliInputs): ModelProvider[] {
  const ownProvider = {
    urls: [env.COPILOT_PROVIDER_BASE_URL ?? ""],
    keys: ["COPILOT_PROVIDER_API_KEY", "COPILOT_PROVIDER_BEARER_TOKEN", "COPILOT_PROVIDER_HEADERS"],
  };
  if (env.COPILOT_OFFLINE === "true") return [ownProvider];
  const [login] = settings.flatMap((file) => SavedLogins.safeParse(file).data?.loggedInUsers ?? []);
  const host = (env.COPILOT_GH_HOST || env.GH_HOST || login?.host || "github.com").replace(/^https:\/\/|\/$/g, "");
  const github =
    host === "github.com" ? ["api.github.com", "*.githubcopilot.com"] : [`api.${host}`, `copilot-api.${host}`];
  const urls = [...github.map((name) => `https://${name}`), env.COPILOT_API_URL ?? ""];
  return [ownProvider, { urls, keys: ["COPILOT_GITHUB_TOKEN"] }];
}

export const copilot: Adapter = {
  program: "copilot",
  package: "@github/copilot",
  loginRemedy:
    'Give Copilot a token of its own: create a fine-grained personal access token with only the "Copilot Requests" ' +
    "permission, and export it as COPILOT_GITHUB_TOKEN. The sandbox hides GH_TOKEN, the login of `gh` and the system's keychain.",
  loginVariables: ["COPILOT_GITHUB_TOKEN"],
  reportsDollars: true,
  replacesSystemPrompt: false,
  variables: [
    "COPILOT_GITHUB_TOKEN",
    "COPILOT_GH_HOST",
    "GH_HOST",
    "COPILOT_MODEL",
    "COPILOT_OFFLINE",
    "COPILOT_PROVIDER_*",
    "COPILOT_API_URL",
  ],
  profile: [
    {
      variable: "COPILOT_HOME",
      inHome: ".copilot",
      settings: ["config.json", "settings.json"],
      omit: [
        "trustedFolders",
        "trusted_folders",
        "hooks",
        "installedPlugins",
        "installed_plugins",
        "enabledPlugins",
        "sandbox",
      ],
    },
  ],
  providers,
  unpacks: { args: ["--no-auto-update", "--version"], variable: "COPILOT_PKG_CACHE_HOME" },
  launch,
  readers,
  usageFile: { name: USAGE_FILE, read: readTotals },
  diagnose,
  // Copilot has no status command, but checks the token before the model's name. A user's own provider needs no login.
  probe: {
    launch: ({ env }) => ({
      args: [
        ...COMMON,
        ...(env.COPILOT_PROVIDER_BASE_URL ? ["--version"] : ["--model=no-such-model", "--prompt=Stop."]),
      ],
    }),
    read: (ended) =>
      ended.exitCode === 0 || MODEL_REFUSED.test(ended.stderr) ? undefined : (diagnose(ended) ?? crash(ended)),
  },
};
