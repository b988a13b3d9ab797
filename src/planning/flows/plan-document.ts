/** Plans a document area by area. Nothing is filed until the end, so tidying up touches only drafts. */
import * as z from "zod";
import { quote } from "../../prompts/variables.ts";
import { count } from "../../text/units.ts";
import { refuseIfFaulty, UnusableAnswer } from "../agent/answer.ts";
import { NewPrd, Revision } from "../agent/schemas.ts";
import type { PlanningContext } from "../context.ts";
import { type DraftingContext, openDraft, type SavedDraft } from "../draft-store.ts";
import type { Prd, PrdChange } from "../../model/prd.ts";
import { filingFaults } from "../prd/check.ts";
import { prdFrom, revise } from "../prd/from-answer.ts";
import { outlineOf, countPrdsAndTasks } from "../prd/outline.ts";
import { PROMPT_LIMIT, quoteInFull } from "../prompt-limit.ts";
import { confirmAndWrite } from "../confirm-and-write.ts";
import { type ExistingPlans, readExistingPlans } from "../existing-plans.ts";

const TIDY_EVERY = 5;

const AreaAnswer = z.object({
  prd: NewPrd.optional().describe("The next area. Leave it out if there is none"),
  covered: z.boolean().describe("With this PRD, if you give one, all of the document is built or planned"),
});

const TidyAnswer = z.object({
  revise: z.array(Revision.extend({ slug: z.string() })).default([]),
  add: z.array(NewPrd).default([]),
  order: z.array(z.string()).default([]).describe("The drafts' slugs, in the order in which to build them"),
});

interface AreaPlanning extends Pick<ExistingPlans, "accept"> {
  context: DraftingContext;
  subject: string;
  values: object;
}

const asChanges = (drafts: readonly Prd[]): PrdChange[] => drafts.map((prd) => ({ prd }));

/** Returns false if `maxIterations` iterations did not cover the document. */
export async function planDocument(
  planning: PlanningContext,
  path: string,
  text: string,
  maxIterations: number,
): Promise<boolean> {
  const DOCUMENT = quoteInFull(path, text);
  const context = await openDraft(planning, ["plan", path], text);
  const { draftStore } = context;
  const hasMoreToPlan = (): boolean => !draftStore.saved.covered && draftStore.saved.iterations < maxIterations;
  // A proposal that was saved at a lower --max is dropped, so that planning goes on.
  if (hasMoreToPlan() && !draftStore.saved.agreed && draftStore.saved.proposal)
    await draftStore.write({ proposal: undefined });

  const filed = await confirmAndWrite(context, async () => {
    const { planned, values, accept } = await readExistingPlans(context);
    const areaPlanning = { context, accept, subject: path, values: { ...values, DOCUMENT } };
    const clashes = filingFaults(asChanges(draftStore.saved.areas), planned).join("\n");
    if (clashes)
      await draftStore.write(await tidy(areaPlanning, `The drafts no longer fit what is filed:\n${clashes}`));
    while (hasMoreToPlan()) {
      const iterations = draftStore.saved.iterations + 1;
      const isTidying = iterations % TIDY_EVERY === 0;
      await draftStore.write({ iterations, ...(await (isTidying ? tidy(areaPlanning) : planArea(areaPlanning))) });
    }
    const { feedback } = draftStore.saved;
    if (feedback) await draftStore.write(await tidy(areaPlanning, feedback));
    return { files: [], prds: accept(asChanges(draftStore.saved.areas)) };
  });
  if (!draftStore.saved.covered) {
    const next = filed ? "The same command plans more." : "A higher --max plans more.";
    context.output.print(`${path} is not covered after ${count(draftStore.saved.iterations, "iteration")}. ${next}`);
  }
  return draftStore.saved.covered;
}

function planArea({ context, accept, subject, values }: AreaPlanning): Promise<Partial<SavedDraft>> {
  const { areas } = context.draftStore.saved;
  const DRAFTS = quote(outlineOf(areas), 30_000);
  const activity = `Planning area ${areas.length + 1}`;
  const call = { mode: "plan-area", activity, subject, values: { ...values, DRAFTS } };
  return context.agent.ask(call, AreaAnswer, ({ prd: draft, covered }) => {
    if (!draft && !covered) throw new UnusableAnswer(["It has no PRD, and says that the document is not covered."]);
    const added = draft ? [prdFrom(draft)] : [];
    accept(asChanges([...areas, ...added]));
    for (const { title, tasks } of added) context.output.notice(`Drafted ${title}: ${count(tasks.length, "task")}.`);
    return { areas: [...areas, ...added], covered };
  });
}

function tidy(planning: AreaPlanning, feedback?: string): Promise<Partial<SavedDraft>> {
  const { context, accept, subject, values } = planning;
  const { areas } = context.draftStore.saved;
  const DRAFTS = quote(areas.map((prd) => JSON.stringify(prd)).join("\n"), PROMPT_LIMIT, "json");
  const FEEDBACK = quote(feedback, 10_000);
  const activity = feedback ? "Changing the plan" : "Merging duplicates and reordering";
  const call = { mode: "plan-tidy", activity, subject, values: { ...values, DRAFTS, FEEDBACK } };
  return context.agent.ask(call, TidyAnswer, (answer) => {
    const tidied = applyTidying(areas, answer);
    accept(asChanges(tidied));
    context.output.notice(`Tidied up: ${countPrdsAndTasks(tidied)}.`);
    return { areas: tidied };
  });
}

/** Drafts are not filed yet, so a dropped task is removed outright, and so is a draft with no task left. */
function applyTidying(areas: readonly Prd[], { revise: revisions, add, order }: z.infer<typeof TidyAnswer>): Prd[] {
  const unknown = revisions.filter(({ slug }) => !areas.some((prd) => prd.slug === slug));
  refuseIfFaulty(unknown.map(({ slug }) => `"${slug}" is none of the drafts, and only they can be revised.`));
  const revised = areas.map((area) =>
    revisions
      .filter(({ slug }) => slug === area.slug)
      .reduce((before, revision) => {
        const { prd, faults } = revise(before, revision);
        refuseIfFaulty(faults);
        return { ...prd, tasks: prd.tasks.filter(({ state }) => state !== "dropped") };
      }, area),
  );
  const rank = ({ slug }: Prd): number => (order.includes(slug) ? order.indexOf(slug) : order.length);
  return [...revised, ...add.map(prdFrom)].filter(({ tasks }) => tasks.length > 0).sort((a, b) => rank(a) - rank(b));
}
