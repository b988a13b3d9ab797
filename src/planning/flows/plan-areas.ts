/** Plans a document area by area. Nothing is filed until the end, so tidying up touches only drafts. */
import { z } from "zod";
import { quote } from "../../prompts/variables.ts";
import { count } from "../../text/units.ts";
import { refuse, Unusable } from "../agent/answer.ts";
import { NewPrd, Revision } from "../agent/schemas.ts";
import type { Desk } from "../context.ts";
import { Notebook } from "../draft-store.ts";
import type { Prd } from "../../model/prd.ts";
import { faultsOf } from "../prd/check.ts";
import { prdFrom, revise } from "../prd/revise.ts";
import { outlineOf, sizeOf } from "../prd/text.ts";
import { PROMPT_LIMIT, whole } from "../prompt-limit.ts";
import { settle } from "../confirm-and-write.ts";
import { type Survey, survey } from "../existing-plans.ts";

const TIDY_EVERY = 5;

const Area = z.object({
  prd: NewPrd.optional().describe("The next area. Leave it out if there is none"),
  covered: z.boolean().describe("With this PRD, if you give one, all of the document is built or planned"),
});

const Tidying = z.object({
  revise: z.array(Revision.extend({ slug: z.string() })).default([]),
  add: z.array(NewPrd).default([]),
  order: z.array(z.string()).default([]).describe("The drafts' slugs, in the order in which to build them"),
});

interface Sitting extends Pick<Survey, "accept"> {
  desk: Desk;
  notebook: Notebook;
  subject: string;
  values: object;
}

/** False if `most` iterations did not cover the document. */
export async function planDocument(desk: Desk, path: string, text: string, most: number): Promise<boolean> {
  const DOCUMENT = whole(path, text, "markdown");
  const notebook = await Notebook.open(desk, ["plan", path], text);
  const goesOn = (): boolean => !notebook.notes.covered && notebook.notes.iterations < most;
  if (goesOn() && !notebook.notes.agreed && notebook.notes.proposal) await notebook.write({ proposal: undefined });

  const filed = await settle(desk, notebook, {
    async propose() {
      const { planned, values, accept } = await survey(desk);
      const sitting = { desk, notebook, accept, subject: path, values: { ...values, DOCUMENT } };
      const clashes = faultsOf(
        notebook.notes.areas.map((prd) => ({ prd })),
        planned,
      ).join("\n");
      if (clashes) await notebook.write(await tidy(sitting, `The drafts no longer fit what is filed:\n${clashes}`));
      while (goesOn()) {
        const iterations = notebook.notes.iterations + 1;
        const isTidying = iterations % TIDY_EVERY === 0;
        await notebook.write({ iterations, ...(await (isTidying ? tidy(sitting) : planArea(sitting))) });
      }
      const { feedback } = notebook.notes;
      if (feedback) await notebook.write(await tidy(sitting, feedback));
      return { files: [], prds: accept(notebook.notes.areas.map((prd) => ({ prd }))) };
    },
  });
  if (!notebook.notes.covered) {
    const next = filed ? "The same command plans more." : "A higher --max plans more.";
    desk.screen.print(`${path} is not covered after ${count(notebook.notes.iterations, "iteration")}. ${next}`);
  }
  return notebook.notes.covered;
}

function planArea({ desk, notebook, accept, subject, values }: Sitting): Promise<{ areas: Prd[]; covered: boolean }> {
  const { areas } = notebook.notes;
  const activity = `Planning area ${areas.length + 1}`;
  const inquiry = {
    mode: "plan-area",
    activity,
    subject,
    values: { ...values, DRAFTS: quote(outlineOf(areas), 30_000) },
  };
  return desk.advisor.ask(inquiry, Area, ({ prd: draft, covered }) => {
    if (!draft && !covered) throw new Unusable(["It has no PRD, and says that the document is not covered."]);
    const added = draft ? [prdFrom(draft)] : [];
    accept([...areas, ...added].map((prd) => ({ prd })));
    for (const { title, tasks } of added) desk.screen.notice(`Drafted ${title}: ${count(tasks.length, "task")}.`);
    return { areas: [...areas, ...added], covered };
  });
}

function tidy({ desk, notebook, accept, subject, values }: Sitting, feedback?: string): Promise<{ areas: Prd[] }> {
  const { areas } = notebook.notes;
  const DRAFTS = quote(areas.map((prd) => JSON.stringify(prd)).join("\n"), PROMPT_LIMIT, "json");
  const activity = feedback ? "Changing the plan" : "Merging duplicates and reordering";
  const inquiry = {
    mode: "plan-tidy",
    activity,
    subject,
    values: { ...values, DRAFTS, FEEDBACK: quote(feedback, 10_000) },
  };
  return desk.advisor.ask(inquiry, Tidying, (answer) => {
    const tidied = applyTidying(areas, answer);
    accept(tidied.map((prd) => ({ prd })));
    desk.screen.notice(`Tidied up: ${sizeOf(tidied)}.`);
    return { areas: tidied };
  });
}

/** A draft's dropped tasks are simply gone, and so is a draft that has none left. */
function applyTidying(areas: readonly Prd[], { revise: revisions, add, order }: z.infer<typeof Tidying>): Prd[] {
  const unknown = revisions.filter(({ slug }) => !areas.some((prd) => prd.slug === slug));
  refuse(unknown.map(({ slug }) => `"${slug}" is none of the drafts, and only they can be revised.`));
  const revised = areas.map((area) =>
    revisions
      .filter(({ slug }) => slug === area.slug)
      .reduce((before, revision) => {
        const { prd, faults } = revise(before, revision);
        refuse(faults);
        return { ...prd, tasks: prd.tasks.filter(({ state }) => state !== "dropped") };
      }, area),
  );
  const rank = ({ slug }: Prd): number => (order.includes(slug) ? order.indexOf(slug) : order.length);
  return [...revised, ...add.map(prdFrom)].filter(({ tasks }) => tasks.length > 0).sort((a, b) => rank(a) - rank(b));
}
