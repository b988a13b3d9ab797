/** The commands that write the backlog: new, plan, suggest, bootstrap and edit. */
import { Command, Option } from "clipanion";
import { UserError } from "../../errors.ts";
import { readSlug } from "../../planning/prd/slug.ts";
import { issueNumber, wholeNumber } from "../flags.ts";
import { PlanningCommand } from "../planning-command.ts";

/** A planning command whose answers and draft are kept until they are filed. */
abstract class DraftingCommand extends PlanningCommand {
  override fresh = Option.Boolean("--fresh", false, { description: "Forget the answers and the draft from last time" });
}

export class NewCommand extends DraftingCommand {
  static override paths = [["new"]];
  static override usage = Command.Usage({
    description: "Turn an idea into a PRD and its tasks",
    details: `
      The agent reads the code and asks you a few questions. You see the draft, and nothing is filed before you agree.
      After any stop, the same command carries on.
    `,
    examples: [
      ["Plan a feature", '$0 new csv-export --context "Let people download a report as CSV"'],
      ["Write ralph/vision.md, for ralph plan", "$0 new --vision"],
      ["Start a PROMPT.md to fill in", "$0 new --template bug-fix"],
      ["List the templates", "$0 new --template"],
    ],
  });

  slug = Option.String({ name: "SLUG|TEMPLATE", required: false });
  brief = Option.String("--context", { description: "What you have in mind" });
  vision = Option.Boolean("--vision", false, { description: "Write ralph/vision.md instead" });
  template = Option.String("--template", {
    tolerateBoolean: true,
    description: "Write PROMPT.md from this template, with no agent; alone, list the templates",
  });
  force = Option.Boolean("--force", false, { description: "With --template, overwrite PROMPT.md" });

  async execute(): Promise<void> {
    const { slug, brief, vision, template, force, dryRun, io } = this;
    const isTemplate = template !== undefined && template !== false;
    if ([vision, isTemplate, slug !== undefined && template !== true].filter(Boolean).length !== 1) {
      throw new UserError(
        "ralph new takes one of a name, --vision and --template.",
        "For a feature: ralph new dark-mode",
      );
    }
    if (force && !isTemplate)
      throw new UserError("--force goes with --template.", "To start a draft over, pass --fresh.");
    if (isTemplate) {
      const { listTemplates, writeTemplate } = await import("../../planning/flows/template.ts");
      const name = template === true ? slug : template;
      const isListing = !name || name === "list";
      io.stdout.write(isListing ? listTemplates() : await writeTemplate(name, { cwd: io.cwd, force, dryRun }));
    } else if (slug === undefined) {
      const { writeVision } = await import("../../planning/flows/vision.ts");
      await this.withPlanningContext((context) => writeVision(context, brief));
    } else {
      const { newFeature } = await import("../../planning/flows/new.ts");
      const name = readSlug(slug);
      await this.withPlanningContext((context) => newFeature(context, name, brief));
    }
  }
}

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

export class BootstrapCommand extends DraftingCommand {
  static override paths = [["bootstrap"]];
  static override usage = Command.Usage({
    description: "Draft a constitution, AGENTS.md and first PRDs from the code",
    details: "A file that the project has already is left alone. Nothing is written before you agree.",
    examples: [
      ["Get an existing repository ready", "$0 bootstrap"],
      ["Say what matters now", '$0 bootstrap --context "We want to release 1.0 in May"'],
    ],
  });

  brief = Option.String("--context", { description: "What the agent should know" });

  async execute(): Promise<void> {
    const { bootstrap } = await import("../../planning/flows/bootstrap.ts");
    await this.withPlanningContext((context) => bootstrap(context, this.brief));
  }
}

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
