import { configuredAgents, npmInstallCommand } from "../../agents/registry.ts";
import type { Config } from "../../config/config.ts";

export interface AgentNeeds {
  name: string;
  package: string;
  keys: readonly string[];
}

/** The package and the keys that a new machine needs for each built-in agent that writes or reviews. */
export const agentNeeds = (config: Config): AgentNeeds[] =>
  configuredAgents(config).flatMap(({ name, adapter }) =>
    adapter ? { name, package: adapter.package, keys: adapter.loginVariables } : [],
  );

export const keysOf = (needs: AgentNeeds[]): string[] => [...new Set(needs.flatMap(({ keys }) => keys))];

export const installCommand = (needs: AgentNeeds[]): string[] =>
  needs.length > 0 ? [npmInstallCommand(needs.map((each) => each.package))] : [];
