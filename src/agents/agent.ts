import type { Clock } from "../clock.ts";
import { UserError } from "../errors.ts";
import type { Emit } from "../events.ts";
import type { Agent } from "../model/ports/agent.ts";
import { FallbackChain } from "./fallback-chain.ts";
import { chainOf, configuredAgents } from "./registry.ts";
import { type AgentContext, runAgent } from "./runner.ts";
import { rememberStoredSecrets } from "./temporary-profile.ts";
import type { AgentResult } from "./transcript.ts";

/** The configured agents behind one port. Create it once for a run, because it remembers which agents are paused. */
export function createAgent(context: AgentContext & { clock: Clock; emit: Emit }): Agent {
  const { clock, emit } = context;
  const { config, secrets } = context.project;
  const cannotReplace = configuredAgents(config).find(({ adapter }) => adapter?.replacesSystemPrompt === false);
  if (cannotReplace && context.systemPrompt?.mode === "replace") {
    throw new UserError(
      `The agent "${cannotReplace.name}" cannot replace its system prompt.`,
      "Use --system-prompt-mode append, or choose another agent.",
    );
  }
  for (const { adapter } of configuredAgents(config)) if (adapter) rememberStoredSecrets(adapter, context.project);
  // A provider that refuses a key may quote it.
  const redact = (result: AgentResult): AgentResult =>
    result.kind === "answered" ? result : { ...result, why: secrets.redact(result.why) };
  const fallbackChain = new FallbackChain((agent, call) => runAgent(context, agent, call).then(redact), clock, emit);
  return { call: (call) => fallbackChain.call(chainOf(config, call.role), call) };
}
