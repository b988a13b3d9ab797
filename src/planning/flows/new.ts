import { UserError } from "../../errors.ts";
import { fold } from "../../text/names.ts";
import { askForBrief, interview } from "../agent/interview.ts";
import { NewPrd } from "../agent/schemas.ts";
import type { PlanningContext } from "../context.ts";
import { openDraft } from "../draft-store.ts";
import type { Prd } from "../../model/prd.ts";
import { prdFrom } from "../prd/from-answer.ts";
import { quoteInFull } from "../prompt-limit.ts";
import { confirmAndWrite } from "../confirm-and-write.ts";
import { readExistingPlans } from "../existing-plans.ts";

export function refuseTakenSlug(slug: string, planned: readonly Prd[]): void {
  const taken = planned.find((prd) => fold(prd.slug) === slug);
  if (!taken) return;
  throw new UserError(
    `"${slug}" is taken by ${taken.id} ${taken.title}.`,
    `Choose another name, or change that one: ralph edit ${slug} "REQUEST"`,
  );
}

/** Turns an idea into one PRD with its tasks. Returns true once the PRD is filed. */
export async function newFeature(planning: PlanningContext, slug: string, brief: string | undefined): Promise<boolean> {
  const context = await openDraft(planning, ["new", slug], brief);
  return confirmAndWrite(context, async () => {
    const { planned, values, accept } = await readExistingPlans(context);
    refuseTakenSlug(slug, planned);
    const idea = await askForBrief(context, `What should ${slug} do?`);
    return interview(context, {
      mode: "new",
      activity: "Drafting the PRD and its tasks",
      subject: slug,
      values: { ...values, SLUG: slug, IDEA: quoteInFull("--context", idea) },
      shape: NewPrd.omit({ slug: true }),
      toProposal: (draft) => ({ files: [], prds: accept([{ prd: prdFrom({ ...draft, slug }) }]) }),
    });
  });
}
