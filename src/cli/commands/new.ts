import { Command, Option } from "clipanion";
import { UserError } from "../../errors.ts";
import { DraftingCommand } from "../planning-command.ts";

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
    const { slug, brief, vision, template, force, dryRun, cwd } = this;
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
      this.context.stdout.write(
        name && name !== "list" ? await writeTemplate(name, { cwd, force, dryRun }) : listTemplates(),
      );
    } else if (slug === undefined) {
      const { writeVision } = await import("../../planning/flows/vision.ts");
      await this.withPlanningContext((context) => writeVision(context, brief));
    } else {
      const [{ newFeature }, { readSlug }] = await Promise.all([
        import("../../planning/flows/new.ts"),
        import("../../planning/prd/slug.ts"),
      ]);
      const name = readSlug(slug);
      await this.withPlanningContext((context) => newFeature(context, name, brief));
    }
  }
}
