import * as z from "zod";
import { readOwnDocument } from "../../files.ts";
import { CONSTITUTION } from "../../prompts/variables.ts";
import { UnusableAnswer } from "../agent/answer.ts";
import { interview } from "../agent/interview.ts";
import { markdown, NewPrd } from "../agent/schemas.ts";
import type { PlanningContext } from "../context.ts";
import { openDraft } from "../draft-store.ts";
import { prdFrom } from "../prd/from-answer.ts";
import { quoteInFull } from "../prompt-limit.ts";
import { confirmAndWrite } from "../confirm-and-write.ts";
import { readExistingPlans } from "../existing-plans.ts";

const FILES = [
  { field: "constitution", path: CONSTITUTION },
  { field: "guide", path: "AGENTS.md" },
] as const;

const BootstrapDraft = z.object({
  constitution: markdown(12_000).optional().describe(`The whole of ${CONSTITUTION}, if it is wanted`),
  guide: markdown(16_000).optional().describe("The whole of AGENTS.md, if it is wanted"),
  prds: z.array(NewPrd).max(5),
});

/** Drafts a constitution, AGENTS.md and first PRDs for an existing repository. Files that exist are left alone. */
export async function bootstrap(planning: PlanningContext, brief: string | undefined): Promise<void> {
  const context = await openDraft(planning, ["bootstrap"], brief);
  await confirmAndWrite(context, async () => {
    const { values, accept } = await readExistingPlans(context);
    const texts = await Promise.all(FILES.map(({ path }) => readOwnDocument(context.project.root, path)));
    const wanted = FILES.map((file, index) => ({ ...file, old: texts[index] })).filter(({ old }) => !old?.trim());
    const wants = (name: string): boolean => wanted.some(({ field }) => field === name);
    return interview(context, {
      mode: "bootstrap",
      activity: "Drafting a start",
      subject: "bootstrap",
      values: {
        ...values,
        IDEA: quoteInFull("--context", context.draftStore.saved.brief),
        WANTS_CONSTITUTION: wants("constitution"),
        WANTS_GUIDE: wants("guide"),
      },
      shape: BootstrapDraft,
      toProposal: (draft) => ({
        files: wanted.flatMap(({ field, path, old }) => {
          const text = draft[field];
          // The first draft must hold every missing file. A later one may drop a file, at the user's request.
          if (!text && context.draftStore.saved.draft === undefined)
            throw new UnusableAnswer([`draft.${field} is missing.`]);
          return text ? [{ path, old, text }] : [];
        }),
        prds: accept(draft.prds.map((prd) => ({ prd: prdFrom(prd) }))),
      }),
    });
  });
}
