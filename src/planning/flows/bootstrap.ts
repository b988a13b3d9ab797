import { z } from "zod";
import { readOwnDocument } from "../../files.ts";
import { CONSTITUTION } from "../../prompts/constitution.ts";
import { Unusable } from "../agent/answer.ts";
import { interview } from "../agent/interview.ts";
import { markdown, NewPrd } from "../agent/schemas.ts";
import type { Desk } from "../context.ts";
import { Notebook } from "../draft-store.ts";
import { prdFrom } from "../prd/revise.ts";
import { whole } from "../prompt-limit.ts";
import { settle } from "../confirm-and-write.ts";
import { survey } from "../existing-plans.ts";

const FILES = [
  { field: "constitution", path: CONSTITUTION },
  { field: "guide", path: "AGENTS.md" },
] as const;

const Start = z.object({
  constitution: markdown(12_000).optional().describe(`The whole of ${CONSTITUTION}, if it is wanted`),
  guide: markdown(16_000).optional().describe("The whole of AGENTS.md, if it is wanted"),
  prds: z.array(NewPrd).max(5),
});

/** What an existing repository needs for its first night. A file that it has already is left alone. */
export async function bootstrap(desk: Desk, context: string | undefined): Promise<void> {
  const notebook = await Notebook.open(desk, ["bootstrap"], context);
  await settle(desk, notebook, {
    async propose() {
      const { values, accept } = await survey(desk);
      const texts = await Promise.all(FILES.map(({ path }) => readOwnDocument(desk.project.root, path)));
      const wanted = FILES.map((file, index) => ({ ...file, old: texts[index] })).filter(({ old }) => !old?.trim());
      const wants = (name: string): boolean => wanted.some(({ field }) => field === name);
      return interview(desk, notebook, {
        mode: "bootstrap",
        activity: "Drafting a start",
        subject: "bootstrap",
        values: {
          ...values,
          IDEA: whole("--context", notebook.notes.brief, "markdown"),
          WANTS_CONSTITUTION: wants("constitution"),
          WANTS_GUIDE: wants("guide"),
        },
        shape: Start,
        use: (draft) => ({
          files: wanted.flatMap(({ field, path, old }) => {
            const text = draft[field];
            // Only the user can say that a file is not wanted after all.
            if (!text && notebook.notes.draft === undefined) throw new Unusable([`draft.${field} is missing.`]);
            return text ? [{ path, old, text }] : [];
          }),
          prds: accept(draft.prds.map((prd) => ({ prd: prdFrom(prd) }))),
        }),
      });
    },
  });
}
