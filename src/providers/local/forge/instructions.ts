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
export type Instructions = z.infer<typeof Instructions>;

export const noInstructions: Instructions = { version: 1, answers: [] };

/** What `ralph hold` and `ralph resume` were told. It is apart from a task's record, which a run may be writing. */
export class InstructionStore extends JsonStore<Instructions> {
  constructor(gitDir: string) {
    super(join(gitDir, "ralph", "instructions"), {
      schema: Instructions,
      empty: noInstructions,
      noun: "file",
      remedy: () => "delete it, and hold or answer the task again",
    });
  }
}
