import { Option } from "clipanion";
import { systemClock } from "../clock.ts";
import type { Config } from "../config/config.ts";
import type { PlanningContext } from "../planning/context.ts";
import { CheckoutCommand } from "./command.ts";
import { chain } from "./flags.ts";

/** A command that has the agent read the project, shows the result, and changes something only after a yes. */
export abstract class PlanningCommand extends CheckoutCommand {
  local = Option.Boolean("--local", false, { description: "Use ralph/prds and local branches, not GitHub" });
  yes = Option.Boolean("-y,--yes", false, { description: "Ask nothing, and agree beforehand" });
  dryRun = Option.Boolean("--dry-run", false, { description: "Show the result, and change nothing" });
  agent = Option.String("--agent", { description: "The agent, or several with commas as a fallback chain" });
  model = Option.String("--model", { description: "The agent's model" });

  protected settings(): Partial<Config> {
    return { agent: chain(this.agent), model: this.model };
  }

  protected async withPlanningContext<T>(work: (context: PlanningContext) => Promise<T>, fresh = false): Promise<T> {
    const [{ withPlanningContext }, { terminalAsker }, project] = await Promise.all([
      import("../planning/context.ts"),
      import("../ui/ask.ts"),
      this.project(this.settings()),
    ]);
    const { local, yes, dryRun, cwd, context } = this;
    const signal = context.interruption();
    const surroundings = { io: { ...context, cwd }, asker: terminalAsker(context, signal), clock: systemClock, signal };
    return withPlanningContext(project, { ...surroundings, local, yes, dryRun, fresh }, work);
  }
}

/** A planning command whose answers and draft are kept until they are filed. */
export abstract class DraftingCommand extends PlanningCommand {
  fresh = Option.Boolean("--fresh", false, { description: "Forget the answers and the draft from last time" });

  protected override withPlanningContext<T>(work: (context: PlanningContext) => Promise<T>): Promise<T> {
    return super.withPlanningContext(work, this.fresh);
  }
}
