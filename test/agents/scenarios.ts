/** What each CLI must make of a provider's replies. The real CLIs are held to it, and so are their recordings. */
import { expect } from "vitest";
import type { AgentResult } from "../../src/agents/transcript.ts";
import type { Config } from "../../src/config/config.ts";
import type { AgentAction, Usage } from "../../src/events.ts";
import type { Reply } from "../support/model.ts";

export const CLIS = ["copilot", "claude", "codex", "opencode", "gemini"] as const;
export type Cli = (typeof CLIS)[number];

export interface Observed {
  result: AgentResult;
  actions: AgentAction[];
  used: Usage[];
}

interface Scenario {
  name: string;
  only?: Cli[];
  reply: Reply;
  /** The CLI falls silent, and only a timeout ends it. */
  waits?: true;
  config?: Partial<Config>;
  check(observed: Observed, cli: Cli): void;
}

const PROSE = "Error 429: rate limit reached, quota exceeded. Not logged in.";
const DOLLARS: Partial<Record<Cli, unknown>> = { claude: expect.closeTo(0.0024), opencode: expect.closeTo(0.06) };

const fails =
  (kind: AgentResult["kind"]) =>
  ({ result }: Observed) =>
    expect(result).toMatchObject({ kind });

const SCENARIOS: Scenario[] = [
  {
    name: "answer",
    reply: { shell: ["echo '<promise>BLOCKED</promise>'", `echo '${PROSE}' >&2; false`], say: `${PROSE}\n\nÉtude ✓` },
    check({ result, actions, used }, cli) {
      expect(result).toEqual({ kind: "answered", message: `${PROSE}\n\nÉtude ✓` });
      expect(actions).toEqual([
        { kind: "tool", text: expect.stringContaining("BLOCKED") },
        { kind: "tool", text: expect.stringContaining("false") },
        { kind: "text", text: `${PROSE}\n\nÉtude ✓` },
      ]);
      expect(used).toEqual([{ agent: cli, inputTokens: 300, outputTokens: 60, dollars: DOLLARS[cli] }]);
    },
  },
  {
    name: "wrong-key",
    reply: { status: 401, message: "Who is this?", code: "authentication_error" },
    check: fails("login"),
  },
  {
    name: "spent-quota",
    reply: {
      status: 429,
      message: "You exceeded your current quota. Please retry in 3600s.",
      code: "insufficient_quota",
      retryAfter: 3600,
    },
    check({ result }, cli) {
      // Codex does not pass the provider's words on.
      expect(result).toMatchObject({ kind: "limit", resetsIn: cli === "codex" ? undefined : 3_600_000 });
    },
  },
  {
    name: "long-retry",
    only: ["codex", "opencode"],
    reply: { status: 429, message: "Slow down.", code: "rate_limit_error", retryAfter: 3600 },
    waits: true,
    check: fails("limit"),
  },
  {
    name: "unknown-model",
    reply: { status: 404, message: "The model `scripted/none` does not exist.", code: "model_not_found" },
    config: { model: "scripted/none" },
    check: fails("model"),
  },
  {
    name: "unknown-argument",
    reply: { say: "Done." },
    config: { agents: Object.fromEntries(CLIS.map((cli) => [cli, { args: ["--nonsense"] }])) },
    check: ({ result }) => expect(result).toEqual({ kind: "start", why: expect.stringMatching(/^.{10,80}$/) }),
  },
];

export const CASES = SCENARIOS.flatMap((scenario) => (scenario.only ?? CLIS).map((cli) => ({ ...scenario, cli })));
