/** Which agents, with which models, serve each role. */
import type { Config } from "../config/config.ts";
import type { Project } from "../config/project.ts";
import { UserError } from "../errors.ts";
import type { AgentCall } from "../model/ports/agent.ts";
import type { Adapter } from "./adapter.ts";
import { claude } from "./clis/claude.ts";
import { codex } from "./clis/codex.ts";
import { copilot } from "./clis/copilot.ts";
import { gemini } from "./clis/gemini.ts";
import { opencode } from "./clis/opencode.ts";
import { locateCommand, type LocatedCommand } from "./locate-command.ts";

export const ADAPTERS: ReadonlyMap<string, Adapter> = new Map(
  Object.entries({ copilot, claude, codex, opencode, gemini }),
);

/** The command that installs agents' npm packages. Some need their install scripts, which npm 12 runs only if allowed. */
export const npmInstallCommand = (packages: readonly string[]): string =>
  `npm install -g ${packages.join(" ")} --allow-scripts=${packages.join(",")}`;

/** One agent of a chain. */
export interface ConfiguredAgent {
  name: string;
  /** Missing for a custom command. */
  adapter?: Adapter;
  command: string[];
  args: string[];
  model?: string;
}

function configuredAgent(config: Config, name: string, roleModel: string | undefined): ConfiguredAgent {
  const { command, args = [], model } = config.agents[name] ?? {};
  if (command) return { name, command: [...command, ...args], args: [], model: roleModel ?? model };
  const adapter = ADAPTERS.get(name);
  if (adapter) return { name, adapter, command: [adapter.program], args, model: roleModel ?? model };
  const custom = Object.keys(config.agents).filter((other) => config.agents[other]?.command);
  throw new UserError(
    `No agent is called "${name}".`,
    `Choose one of: ${[...new Set([...ADAPTERS.keys(), ...custom])].join(", ")}. Or give it a command under [agents.${name}] in ralph.toml.`,
  );
}

/** A model's name means nothing to another CLI, so a role's model goes to the first agent of its chain alone. */
export function chainOf(config: Config, role: AgentCall["role"]): ConfiguredAgent[] {
  const inherited = config.reviewer[0] === config.agent[0] ? config.model : undefined;
  const [names, model] =
    role === "author" ? [config.agent, config.model] : [config.reviewer, config.reviewerModel ?? inherited];
  return names.map((name, index) => configuredAgent(config, name, index === 0 ? model : undefined));
}

/** Every agent of either chain, once. */
export function configuredAgents(config: Config): ConfiguredAgent[] {
  const all = [...chainOf(config, "author"), ...chainOf(config, "reviewer")];
  return all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
}

/** The agent's command. Throws if it is not installed, or would bring Ralph's GitHub token into the sandbox. */
export function commandOf({ name, adapter, command }: ConfiguredAgent, project: Project): LocatedCommand {
  const { root, env, config } = project;
  const program = locateCommand(command, project);
  if (!program) {
    throw new UserError(
      `The agent "${name}" cannot start: "${command[0]}" was not found, or is not executable.`,
      adapter
        ? `Install it with \`${npmInstallCommand([adapter.package])}\`, or choose another agent with --agent.`
        : `Correct \`command\` under [agents.${name}] in ralph.toml. A relative path starts from ${root}.`,
    );
  }
  const token = env.COPILOT_GITHUB_TOKEN;
  if (adapter === copilot && config.sandbox !== "off" && token && [env.GH_TOKEN, env.GITHUB_TOKEN].includes(token)) {
    throw new UserError(
      "COPILOT_GITHUB_TOKEN holds Ralph's own GitHub token, which must stay out of the sandbox.",
      copilot.loginRemedy,
    );
  }
  return program;
}
