import { readOwnDocument } from "../../files.ts";
import { askForBrief, interview } from "../agent/interview.ts";
import { markdown } from "../agent/schemas.ts";
import type { Desk } from "../context.ts";
import { VISION } from "../documents.ts";
import { Notebook } from "../draft-store.ts";
import { PROMPT_LIMIT, whole } from "../prompt-limit.ts";
import { settle } from "../confirm-and-write.ts";

export async function writeVision(desk: Desk, context: string | undefined): Promise<void> {
  const notebook = await Notebook.open(desk, ["vision"], context);
  const written = await settle(desk, notebook, {
    async propose() {
      const old = await readOwnDocument(desk.project.root, VISION);
      const current = whole(VISION, old, "markdown");
      const opening = old ? "What has changed since the vision was written?" : "What are you building, and for whom?";
      const idea = await askForBrief(desk, notebook, opening);
      return interview(desk, notebook, {
        mode: "vision",
        activity: "Drafting the vision",
        subject: "vision",
        values: { IDEA: whole("--context", idea, "markdown"), VISION: current },
        shape: markdown(PROMPT_LIMIT).describe("The whole file, in Markdown"),
        use: (text) => ({ files: [{ path: VISION, old, text }], prds: [] }),
      });
    },
  });
  if (written) desk.screen.print("", "Next: ralph plan");
}
