import { Command, Option } from "clipanion";
import { CheckoutCommand } from "../command.ts";

export class FinalizeCommand extends CheckoutCommand {
  static override paths = [["finalize"]];
  static override usage = Command.Usage({
    description: "Close a PRD whose tasks are done",
    details: `
      Checks that every task is done or parked, shows each acceptance command, and runs those that you agree to in the
      sandbox, on the last commit. If they pass, it adds a summary to the PRD's History, marks the PRD as done,
      refreshes the index of PRDs and Ralph's section of AGENTS.md, and commits these files. No agent is called.
    `,
    examples: [
      ["Close a PRD of ralph/prds", "$0 finalize PRD-0003"],
      ["Close one that is kept elsewhere", "$0 finalize .mr/prds/PRD-0012-hotkeys.md"],
    ],
  });

  prd = Option.String({ name: "ID" });
  yes = Option.Boolean("-y,--yes", false, { description: "Run every acceptance command without asking" });
  skip = Option.Boolean("--skip-acceptance", false, { description: "Run no acceptance command" });

  async execute(): Promise<void> {
    const [{ finalize }, context] = await this.open(import("../../commands/finalize/finalize.ts"));
    await finalize(context, this.prd, this.skip ? "none" : this.yes ? "all" : "ask");
  }
}
