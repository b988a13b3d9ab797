/** Where model providers answer, and which variables hold their keys. */
import { matchesName } from "../sandbox/environment.ts";
import type { ModelProvider } from "../sandbox/sandbox.ts";

type Variables = NodeJS.ProcessEnv;

export const anthropic = (env: Variables): ModelProvider => ({
  urls: [env.ANTHROPIC_BASE_URL || "https://api.anthropic.com"],
  keys: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS", "CLAUDE_CODE_OAUTH_TOKEN"],
});

export const openAi = (env: Variables): ModelProvider => ({
  urls: [env.OPENAI_BASE_URL || env.OPENAI_API_BASE || "https://api.openai.com"],
  keys: ["OPENAI_API_KEY", "CODEX_API_KEY"],
});

export const googleAi = (env: Variables): ModelProvider => ({
  urls: [env.GOOGLE_GEMINI_BASE_URL || "https://generativelanguage.googleapis.com"],
  keys: ["GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
});

/** Vertex AI has a host for each region. */
export const vertexUrls = (region = "global"): string[] => [
  "https://aiplatform.googleapis.com",
  `https://${region}-aiplatform.googleapis.com`,
];

/** Hosts that take a stored login and renew it. No key from a variable goes to them. */
export const loginHosts = (...hosts: string[]): ModelProvider => ({
  urls: hosts.map((host) => `https://${host}`),
  keys: [],
});

export const CLAUDE_LOGIN = loginHosts(
  "api.anthropic.com",
  "platform.claude.com",
  "console.anthropic.com",
  "claude.ai",
);
export const CHATGPT_LOGIN = loginHosts("chatgpt.com", "auth.openai.com");

/** The common providers, under OpenCode's names for them. */
export function commonProviders(env: Variables): Record<string, ModelProvider> {
  const at = (host: string, key: string): ModelProvider => ({ urls: [`https://${host}`], keys: [key] });
  return {
    anthropic: anthropic(env),
    openai: openAi(env),
    google: googleAi(env),
    opencode: at("opencode.ai", "OPENCODE_API_KEY"),
    openrouter: at("openrouter.ai", "OPENROUTER_API_KEY"),
    cerebras: at("api.cerebras.ai", "CEREBRAS_API_KEY"),
    deepseek: at("api.deepseek.com", "DEEPSEEK_API_KEY"),
    "fireworks-ai": at("api.fireworks.ai", "FIREWORKS_API_KEY"),
    groq: at("api.groq.com", "GROQ_API_KEY"),
    mistral: at("api.mistral.ai", "MISTRAL_API_KEY"),
    moonshotai: at("api.moonshot.ai", "MOONSHOT_API_KEY"),
    togetherai: at("api.together.xyz", "TOGETHER_API_KEY"),
    xai: at("api.x.ai", "XAI_API_KEY"),
  };
}

/** The common providers whose keys are set and match one of the patterns, each with only those keys. */
export function providersWithKeys(env: Variables, patterns: readonly string[]): ModelProvider[] {
  return Object.values(commonProviders(env))
    .map(({ urls, keys }) => ({ urls, keys: keys.filter((name) => env[name] && matchesName(patterns, name)) }))
    .filter(({ keys }) => keys.length > 0);
}
