import { Command, Option } from "clipanion";
import { DraftingCommand } from "../planning-command.ts";

export class EditCommand extends DraftingCommand {
  static override paths = [["edit"]];
  static override usage = Command.Usage({
    description: "Have a PRD, a task or the constitution revised",
    details: `
      ID is an issue's number, a feature's name, PRD-0001, PRD-0001/T-002, constitution or vision. The agent asks where
      the request is unclear, and you see the difference before anything changes.
    `,
    examples: [
      ["Change a feature and its tasks", '$0 edit csv-export "Leave out the scheduling"'],
      ["Split a task", '$0 edit 14 "This is too large: split it"'],
      ["Add a rule", '$0 edit constitution "No new dependency without a reason in the PR"'],
    ],
  });

  id = Option.String({ name: "ID" });
  request = Option.String({ name: "REQUEST" });

  async execute(): Promise<void> {
    const { edit } = await import("../../planning/flows/edit.ts");
    await this.withPlanningContext((context) => edit(context, this.id.trim(), this.request));
  }
}
