import { readOwnDocument } from "../../files.ts";
import { askForBrief, interview } from "../agent/interview.ts";
import { markdown } from "../agent/schemas.ts";
import type { PlanningContext } from "../context.ts";
import { VISION } from "../existing-plans.ts";
import { openDraft } from "../draft-store.ts";
import { PROMPT_LIMIT, quoteInFull } from "../prompt-limit.ts";
import { confirmAndWrite } from "../confirm-and-write.ts";

export async function writeVision(planning: PlanningContext, brief: string | undefined): Promise<void> {
  const context = await openDraft(planning, ["vision"], brief);
  const written = await confirmAndWrite(context, async () => {
    const old = await readOwnDocument(context.project.root, VISION);
    const current = quoteInFull(VISION, old);
    const opening = old ? "What has changed since the vision was written?" : "What are you building, and for whom?";
    const idea = await askForBrief(context, opening);
    return interview(context, {
      mode: "vision",
      activity: "Drafting the vision",
      subject: "vision",
      values: { IDEA: quoteInFull("--context", idea), VISION: current },
      shape: markdown(PROMPT_LIMIT).describe("The whole file, in Markdown"),
      toProposal: (text) => ({ files: [{ path: VISION, old, text }], prds: [] }),
    });
  });
  if (written) context.output.print("", "Next: ralph plan");
}
