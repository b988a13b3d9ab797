import { UserError } from "../errors.ts";
import type { AgentFailure } from "./failure.ts";
import type { ConfiguredAgent } from "./registry.ts";

/** The error, with its remedy, for a failure that only the user can fix. */
export function setupError({ name, adapter, model }: ConfiguredAgent, { kind, why }: AgentFailure): UserError {
  if (kind === "login" && adapter) {
    return new UserError(`The agent "${name}" has no login that works: ${why}`, adapter.loginRemedy);
  }
  if (kind === "model") {
    return new UserError(
      `The agent "${name}" cannot use ${model ? `the model "${model}"` : "its default model"}: ${why}`,
      "Name a model that your account has with --model or --reviewer-model, or in ralph.toml.",
    );
  }
  if (kind === "unpriced") {
    return new UserError(
      `--max-cost cannot be kept to: the agent "${name}" worked and reported no cost (${why}).`,
      "Check what it spent with your provider. Then run again, or bound the run with --max-iterations or --timeout.",
    );
  }
  if (kind === "transient") {
    return new UserError(`The agent "${name}" cannot reach its provider: ${why}`, "Check the network, and try again.");
  }
  return new UserError(
    `The agent "${name}" cannot start: ${why}`,
    `Check ${adapter ? "that it is up to date, and its `args`" : "`command`"} under [agents.${name}] in ralph.toml. ` +
      "If it needs files that the sandbox hides, list them in sandbox_allow.read; `ralph shell` shows what it sees.",
  );
}
