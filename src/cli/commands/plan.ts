import { Command, Option } from "clipanion";
import { UserError } from "../../errors.ts";
import { issueNumber, wholeNumber } from "../flags.ts";
import { DraftingCommand } from "../planning-command.ts";

export class PlanCommand extends DraftingCommand {
  static override paths = [["plan"]];
  static override usage = Command.Usage({
    description: "Cut a vision, a document or an issue into tasks",
    details: `
      The agent plans one area of the document at a time, until all of it is built or planned. Every fifth iteration
      merges duplicates and reorders. You see the whole plan before any of it is filed.

      A task file (a PRD with tasks, a prd.json, a checklist) is filed as it is, with no agent.

      It exits with 2 when --max stops it before the document is covered.
    `,
    examples: [
      ["Plan ralph/vision.md", "$0 plan"],
      ["Plan the first three areas of a design", "$0 plan docs/design.md --max 3"],
      ["Cut a large issue into tasks", "$0 plan --issue 12"],
      ["Turn a task file into issues", "$0 plan prd.json"],
    ],
  });

  file = Option.String({ name: "FILE", required: false });
  issue = Option.String("--issue", { description: "Cut this issue into tasks" });
  max = Option.String("--max", { description: "Stop after this many iterations (default: 20)" });
  label = Option.String("--label", { description: "The feature's name, for an issue or a task file" });
  asDocument = Option.Boolean("--as-document", false, { description: "Have FILE planned even if it lists tasks" });

  async execute(): Promise<number> {
    const { file, asDocument } = this;
    const issue = issueNumber(this.issue);
    const maxIterations = wholeNumber("--max", this.max, 1);
    const { readSlug } = await import("../../planning/prd/slug.ts");
    const label = this.label === undefined ? undefined : readSlug(this.label);
    if (issue === undefined) {
      const { planFile } = await import("../../planning/flows/plan.ts");
      return this.withPlanningContext((context) => planFile(context, { file, label, maxIterations, asDocument }));
    }
    if (file !== undefined || maxIterations !== undefined || asDocument) {
      throw new UserError("--issue takes no FILE, --max or --as-document.", "Plan either an issue or a file.");
    }
    const { planIssue } = await import("../../planning/flows/plan-issue.ts");
    await this.withPlanningContext((context) => planIssue(context, issue, label));
    return 0;
  }
}
