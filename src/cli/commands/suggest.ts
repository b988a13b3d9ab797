import { Command, Option } from "clipanion";
import { wholeNumber } from "../flags.ts";
import { DraftingCommand } from "../planning-command.ts";

export class SuggestCommand extends DraftingCommand {
  static override paths = [["suggest"]];
  static override usage = Command.Usage({
    description: "Get five proposals from the code, and plan one",
    details: "The one that you choose goes on as with ralph new. --yes takes the first, unless --pick names another.",
    examples: [
      ["See what is worth doing", "$0 suggest"],
      ["Only list them", '$0 suggest --dry-run --context "Reliability of the importer"'],
      ["Plan the second of that list", "$0 suggest --pick 2"],
    ],
  });

  brief = Option.String("--context", { description: "Where to look, or what matters" });
  pick = Option.String("--pick", { description: "Plan the proposal with this number" });

  async execute(): Promise<void> {
    const { suggest, SUGGESTIONS } = await import("../../planning/flows/suggest.ts");
    const pick = wholeNumber("--pick", this.pick, 1, SUGGESTIONS);
    await this.withPlanningContext((context) => suggest(context, { brief: this.brief, pick }));
  }
}
