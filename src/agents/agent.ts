import type { Clock } from "../clock.ts";
import { UserError } from "../errors.ts";
import type { Emit } from "../events.ts";
import type { Agent } from "../model/ports.ts";
import { FallbackChain } from "./fallback-chain.ts";
import { chainOf, configuredAgents } from "./registry.ts";
import { type AgentContext, runAgent } from "./runner.ts";
import type { AgentResult } from "./transcript.ts";

/** The configured agents as one. Make one for a run: it remembers which of them are paused. */
export function createAgent({ clock, emit, ...host }: AgentContext & { clock: Clock; emit: Emit }): Agent {
  const { config, secrets } = host.project;
  const fixed = configuredAgents(config).find(({ adapter }) => adapter?.replacesSystemPrompt === false);
  if (fixed && host.systemPrompt?.mode === "replace") {
    throw new UserError(
      `The agent "${fixed.name}" cannot replace its system prompt.`,
      "Use --system-prompt-mode append, or choose another agent.",
    );
  }
  // A provider that refuses a key may quote it.
  const redact = (result: AgentResult): AgentResult =>
    result.kind === "answered" ? result : { ...result, why: secrets.redact(result.why) };
  const chains = new FallbackChain((member, call) => runAgent(host, member, call).then(redact), clock, emit);
  return { call: (call) => chains.call(chainOf(config, call.role), call) };
}
