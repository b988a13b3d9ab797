import { mkdir, readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { UserError } from "../../../errors.ts";
import { ifMissing, namesIn } from "../../../files.ts";
import { parseJson } from "../../../text/parse.ts";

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
export class InstructionStore {
  readonly #folder: string;

  constructor(gitDir: string) {
    this.#folder = join(gitDir, "ralph", "instructions");
  }

  async keys(): Promise<Set<string>> {
    return new Set((await namesIn(this.#folder)).map((name) => basename(name, ".json")));
  }

  async load(key: string): Promise<Instructions> {
    const text = await readFile(this.#path(key), "utf8").catch(ifMissing);
    const instructions = text === undefined ? noInstructions : Instructions.safeParse(parseJson(text)).data;
    if (instructions) return instructions;
    const fix = "If a newer Ralph wrote it, upgrade. Otherwise delete it, and hold or answer the task again.";
    throw new UserError(`${this.#path(key)} is not a file that this Ralph can read.`, fix);
  }

  async update(key: string, change: (known: Instructions) => Partial<Instructions>): Promise<void> {
    const known = await this.load(key);
    await mkdir(this.#folder, { recursive: true });
    await writeFileAtomic(this.#path(key), `${JSON.stringify({ ...known, ...change(known) }, undefined, 2)}\n`);
  }

  remove(key: string): Promise<void> {
    return rm(this.#path(key), { force: true });
  }

  #path(key: string): string {
    return join(this.#folder, `${key}.json`);
  }
}
