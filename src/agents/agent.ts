import type { Clock } from "../clock.ts";
import { UserError } from "../errors.ts";
import type { Emit } from "../events.ts";
import type { Agent } from "../model/ports.ts";
import { Chains } from "./fallback-chain.ts";
import { chainOf, membersOf } from "./registry.ts";
import { type Host, runMember } from "./runner.ts";
import type { Result } from "./transcript.ts";

/** The configured agents as one. Make one for a run: it remembers which of them are paused. */
export function createAgent({ clock, emit, ...host }: Host & { clock: Clock; emit: Emit }): Agent {
  const { config, secrets } = host.project;
  const fixed = membersOf(config).find(({ adapter }) => adapter?.replacesSystemPrompt === false);
  if (fixed && host.systemPrompt?.mode === "replace") {
    throw new UserError(
      `The agent "${fixed.name}" cannot replace its system prompt.`,
      "Use --system-prompt-mode append, or choose another agent.",
    );
  }
  // A provider that refuses a key may quote it.
  const redact = (result: Result): Result =>
    result.kind === "answered" ? result : { ...result, why: secrets.redact(result.why) };
  const chains = new Chains((member, call) => runMember(host, member, call).then(redact), clock, emit);
  return { call: (call) => chains.call(chainOf(config, call.role), call) };
}
