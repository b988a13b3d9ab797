import { Option } from "clipanion";
import type { Config } from "../config/config.ts";
import type { PlanningContext } from "../planning/context.ts";
import { CheckoutCommand } from "./command.ts";
import { agentChain } from "./flags.ts";

/** A command that has the agent read the project, shows the result, and changes something only after a yes. */
export abstract class PlanningCommand extends CheckoutCommand {
  local = Option.Boolean("--local", false, { description: "Use ralph/prds and local branches, not GitHub" });
  yes = Option.Boolean("-y,--yes", false, { description: "Ask nothing, and agree beforehand" });
  dryRun = Option.Boolean("--dry-run", false, { description: "Show the result, and change nothing" });
  agent = Option.String("--agent", { description: "The agent, or several with commas as a fallback chain" });
  model = Option.String("--model", { description: "The agent's model" });
  /** The commands that keep a draft override this with the flag --fresh. */
  fresh = false;

  protected settings(): Partial<Config> {
    return { agent: agentChain(this.agent), model: this.model };
  }

  protected async withPlanningContext<T>(work: (context: PlanningContext) => Promise<T>): Promise<T> {
    const code = Promise.all([import("../planning/context.ts"), import("../ui/ask.ts")]);
    const [[{ withPlanningContext }, { terminalAsker }], context] = await this.open(code, this.settings());
    const { project, io, clock, signal } = context;
    const { local, yes, dryRun, fresh } = this;
    const asker = terminalAsker(io, signal);
    return withPlanningContext(project, { io, clock, signal, asker, local, yes, dryRun, fresh }, work);
  }
}
