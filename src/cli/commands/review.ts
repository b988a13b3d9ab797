import { Command, Option } from "clipanion";
import type { Config } from "../../config/config.ts";
import { UserError } from "../../errors.ts";
import { readLabel } from "../../providers/scope.ts";
import { PlanningCommand } from "../planning-command.ts";

export class ReviewCommand extends PlanningCommand {
  static override paths = [["review"]];
  static override usage = Command.Usage({
    description: "Look a finished feature over, and merge it if you say so",
    details: `
      Shows the tasks, the size of the change, the checks, and an agent's review of the whole against its PRD. It merges
      only the commit that it has shown.

      With --yes, it merges only if nothing speaks against that, and otherwise exits with 3.
    `,
    examples: [
      ["Review the feature that waits", "$0 review"],
      ["Only read the review", "$0 review --label search --dry-run"],
      ["Merge what you have read", "$0 review --label search --yes --commit 4f2a9c1"],
    ],
  });

  label = Option.String("--label", { description: "The feature whose branch is feat/<label>" });
  commit = Option.String("--commit", { description: "Stop unless the feature is at this commit" });

  /** The only agent at work here is the reviewer. */
  protected override settings(): Partial<Config> {
    const { agent, model } = super.settings();
    return { agent, reviewer: agent, reviewerModel: model };
  }

  async execute(): Promise<number> {
    const commit = this.commit?.trim().toLowerCase();
    if (commit !== undefined && !/^[\da-f]{7,64}$/.test(commit)) {
      throw new UserError("--commit takes the id of a commit.", "Give at least its first seven characters.");
    }
    const { review } = await import("../../commands/review/review.ts");
    const label = readLabel(this.label);
    return this.withPlanningContext((context) => review(context, label, commit));
  }
}
