import { join } from "node:path";
import * as z from "zod";
import { JsonStore } from "./json-store.ts";

const Instructions = z.object({
  version: z.literal(1),
  /** Set while the task is held: the person's reason, which may be empty. */
  hold: z.string().optional(),
  /** Oldest first. */
  answers: z.array(z.string()),
});
export type InstructionStore = JsonStore<z.infer<typeof Instructions>>;

/** What `ralph hold` and `ralph resume` were told. It is apart from a task's record, which a run may be writing. */
export const openInstructions = (gitDir: string): InstructionStore =>
  new JsonStore(join(gitDir, "ralph", "instructions"), {
    schema: Instructions,
    empty: { version: 1, answers: [] },
    noun: "file",
    remedy: () => "delete it, and hold or answer the task again",
  });
