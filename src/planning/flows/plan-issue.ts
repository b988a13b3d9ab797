import * as z from "zod";
import { UserError } from "../../errors.ts";
import { slug as slugFrom } from "../../text/names.ts";
import { quote } from "../../prompts/variables.ts";
import { interview } from "../agent/interview.ts";
import { NewTask } from "../agent/schemas.ts";
import type { PlanningContext } from "../context.ts";
import { openDraft } from "../draft-store.ts";
import { taskFrom } from "../prd/from-answer.ts";
import { taskHeading } from "../prd/outline.ts";
import { quoteInFull } from "../prompt-limit.ts";
import { confirmAndWrite } from "../confirm-and-write.ts";
import { readExistingPlans } from "../existing-plans.ts";
import { refuseTakenSlug } from "./new.ts";

/** Splits an issue into tasks. An issue that is no PRD yet becomes one. */
export async function planIssue(planning: PlanningContext, number: number, label: string | undefined): Promise<void> {
  if (planning.local) {
    throw new UserError("--issue needs GitHub.", 'To add tasks to a local PRD: ralph edit ID "Cut this into tasks"');
  }
  // The label is saved as the draft's brief, so that the command can be repeated without it.
  const context = await openDraft(planning, ["plan-issue", `${number}`], label);
  await confirmAndWrite(context, async () => {
    const { prd: old, task, comments } = await (await context.tracker()).find(`#${number}`);
    if (task) throw new UserError(`${task} is a task of ${old.id}.`, `To split it: ralph edit ${number} "Split it"`);
    if (old.done) throw new UserError(`${old.id} is closed.`, "Reopen it first.");
    const slug = old.slug || context.draftStore.saved.brief || slugFrom(old.title) || `issue-${number}`;
    if (label && label !== slug) throw new UserError(`${old.id} is labelled prd/${slug}.`, "Drop --label.");
    const { planned, values, accept } = await readExistingPlans(context);
    if (!old.slug) refuseTakenSlug(slug, planned);
    return interview(context, {
      mode: "plan-issue",
      activity: `Cutting ${old.id} into tasks`,
      subject: `${number}`,
      values: {
        ...values,
        ISSUE_NUMBER: number,
        PRD: quoteInFull(old.id, `# ${old.title}\n\n${old.body}`),
        COMMENTS: quote(comments.join("\n\n"), 16_000),
        TASKS: quote(old.tasks.map(taskHeading).join("\n"), 12_000),
      },
      shape: z.object({ tasks: z.array(NewTask).max(30).describe("Just the new ones") }),
      toProposal: ({ tasks }) => {
        const prd = tasks.length > 0 ? { ...old, slug, tasks: [...old.tasks, ...tasks.map(taskFrom)] } : old;
        return { files: [], prds: accept([{ old, prd }]) };
      },
    });
  });
}
