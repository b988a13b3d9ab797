import * as z from "zod";
import type { ProcessResult } from "../../process/command.ts";
import type { ModelProvider } from "../../sandbox/sandbox.ts";
import { type Adapter, type CliInputs, type CliRequest, type Launch, option } from "../adapter.ts";
import { on, toolUse, totalUsage } from "../cli-events.ts";
import { classify, crash, type AgentFailure } from "../failure.ts";
import { googleAi, loginHosts, vertexUrls } from "../providers.ts";

const NO_LOGIN_EXIT_CODE = 41;
/** Gemini's exit code is the HTTP status modulo 256. */
const STATUSES = [401, 402, 403, 404, 408, 429, 500, 502, 503, 504];
const MENTION = /(?<!\\)@(?=\S)/g;

const Result = z.object({
  status: z.string(),
  error: z.object({ message: z.string() }).optional(),
  stats: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
});

const readers = [
  // The prompt comes back as a message of the user's.
  on("message", { role: z.literal("assistant"), content: z.string() }, ({ content }) => [
    { kind: "text", text: content, partial: true },
  ]),
  on("tool_use", { tool_name: z.string(), parameters: z.looseObject({}).optional() }, (event) =>
    toolUse(event.tool_name, event.parameters),
  ),
  on("result", Result.shape, ({ status, error, stats }) => [
    totalUsage({ inputTokens: stats?.input_tokens, outputTokens: stats?.output_tokens }),
    status === "success" ? { kind: "finished" } : { kind: "failed", failure: classify(error?.message ?? status) },
  ]),
];

function launch({ readOnly, systemPrompt, model, args, attachmentFolder }: CliRequest): Launch {
  return {
    // The mode "plan" is not read-only: the model can leave it.
    args: [
      "--output-format=stream-json",
      `--approval-mode=${readOnly ? "default" : "yolo"}`,
      "--skip-trust",
      ...(attachmentFolder ? [`--include-directories=${attachmentFolder}`] : []),
      ...option("--model", model),
      ...args,
    ],
    env: systemPrompt?.mode === "replace" ? { GEMINI_SYSTEM_MD: systemPrompt.file } : {},
  };
}

function input(prompt: string, { systemPrompt }: CliRequest): string {
  // Gemini has no way to add to its system prompt, so the text heads the prompt.
  const text = systemPrompt?.mode === "append" ? `${systemPrompt.text}\n\n${prompt}` : prompt;
  // Gemini pastes in the file that `@word` names or resembles, even from a code block, and leaves the escape in.
  const escaped = text.replace(MENTION, "\\@");
  return escaped === text ? text : `Below, \\@ stands for a plain at sign: the backslash is in no file.\n\n${escaped}`;
}

function diagnose({ exitCode, stderr }: ProcessResult, reported: AgentFailure | undefined): AgentFailure | undefined {
  if (exitCode === NO_LOGIN_EXIT_CODE)
    return { kind: "login", why: stderr.replace(/^(?:YOLO|Warning:) .*/gm, "").trim() };
  const status = STATUSES.find((known) => known % 256 === exitCode);
  return reported && classify(reported.why, status);
}

function providers({ env, logins }: CliInputs): ModelProvider[] {
  const vertex = env.GOOGLE_VERTEX_BASE_URL ? [env.GOOGLE_VERTEX_BASE_URL] : vertexUrls(env.GOOGLE_CLOUD_LOCATION);
  const usesVertex = env.GOOGLE_GENAI_USE_VERTEXAI || env.GOOGLE_API_KEY || env.GOOGLE_CLOUD_LOCATION;
  return [
    { ...googleAi(env), keys: ["GEMINI_API_KEY", "GOOGLE_API_KEY"] },
    ...(usesVertex ? [{ urls: vertex, keys: ["GOOGLE_API_KEY"] }, loginHosts("oauth2.googleapis.com")] : []),
    ...(logins.length > 0 ? [loginHosts("cloudcode-pa.googleapis.com", "oauth2.googleapis.com")] : []),
  ];
}

export const gemini: Adapter = {
  program: "gemini",
  package: "@google/gemini-cli",
  loginRemedy: "Export GEMINI_API_KEY. Signing in with Google, in `gemini`, no longer works for a personal account.",
  loginVariables: ["GEMINI_API_KEY"],
  reportsDollars: false,
  replacesSystemPrompt: true,
  variables: [
    "GEMINI_API_KEY",
    "GEMINI_MODEL",
    "GOOGLE_API_KEY",
    "GOOGLE_GEMINI_BASE_URL",
    "GOOGLE_VERTEX_BASE_URL",
    "GOOGLE_GENAI_USE_*",
    "GOOGLE_CLOUD_PROJECT",
    "GOOGLE_CLOUD_LOCATION",
  ],
  profile: [
    {
      variable: "GEMINI_CLI_HOME",
      inHome: ".",
      login: ".gemini/oauth_creds.json",
      settings: [".gemini/settings.json"],
      omit: ["mcpServers", "hooks", "tools", "security.folderTrust"],
    },
  ],
  providers,
  optionalHosts: ["play.googleapis.com:443"],
  launch,
  input,
  readers,
  diagnose,
  probe: {
    launch: () => ({ args: ["--skip-trust", "--list-sessions"] }),
    read: (ended) => (ended.exitCode === 0 ? undefined : (diagnose(ended, undefined) ?? crash(ended))),
  },
};
