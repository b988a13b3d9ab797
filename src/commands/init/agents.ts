import { npmInstallCommand } from "../../agents/install-command.ts";
import { ADAPTERS } from "../../agents/registry.ts";
import type { Config } from "../../config/config.ts";

/** The variables that log each agent in on a machine with no stored login. Any one of them will do. */
const KEYS: Record<string, string[]> = {
  copilot: ["COPILOT_GITHUB_TOKEN"],
  claude: ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"],
  codex: ["CODEX_API_KEY"],
  gemini: ["GEMINI_API_KEY"],
  opencode: ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENCODE_API_KEY"],
};

export interface AgentNeeds {
  name: string;
  package: string;
  keys: string[];
}

/** The package and the keys that a new machine needs for each built-in agent that writes or reviews. */
export const agentNeeds = ({ agent, reviewer, agents }: Config): AgentNeeds[] =>
  [...new Set([...agent, ...reviewer])].flatMap((name) => {
    const adapter = agents[name]?.command ? undefined : ADAPTERS.get(name);
    return adapter ? [{ name, package: adapter.package, keys: KEYS[name] ?? [] }] : [];
  });

export const keysOf = (needs: AgentNeeds[]): string[] => [...new Set(needs.flatMap(({ keys }) => keys))];

export const installCommand = (needs: AgentNeeds[]): string[] =>
  needs.length > 0 ? [npmInstallCommand(needs.map((each) => each.package))] : [];
