/** What a command has learned and drafted so far, kept outside the project until it is filed. */
import { mkdir, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import { UserError } from "../errors.ts";
import { ifMissing } from "../files.ts";
import { fingerprint } from "../text/names.ts";
import { InterviewQuestion, Suggestion } from "./agent/schemas.ts";
import { type PlanningContext, requireConsent } from "./context.ts";
import { Prd } from "../model/prd.ts";
import { Proposal } from "./proposal.ts";

const SavedDraft = z.object({
  version: z.literal(1),
  /** The backlog that the draft is for: `acme/app` or `ralph/prds`. */
  place: z.string(),
  /** The user's own description of what they want. */
  brief: z.string().default(""),
  /** The agent's notes to its next call. */
  findings: z.string().default(""),
  /** Rounds of questions so far. */
  rounds: z.number().default(0),
  /** Asked by the agent, and not answered yet. */
  questions: z.array(InterviewQuestion).default([]),
  answers: z.array(z.object({ question: z.string(), answer: z.string() })).default([]),
  /** The agent's last usable draft, as JSON, and what the user wants changed in it. */
  draft: z.string().optional(),
  feedback: z.string().optional(),
  suggestions: z.array(Suggestion).default([]),
  /** These three say how far `ralph plan` has come through its document. */
  iterations: z.number().default(0),
  areas: z.array(Prd).default([]),
  covered: z.boolean().default(false),
  proposal: Proposal.optional(),
  /** The user has agreed to the proposal, so some of it may be written already. */
  agreed: z.boolean().default(false),
});
export type SavedDraft = z.infer<typeof SavedDraft>;

interface DraftStore {
  saved: Readonly<SavedDraft>;
  write(changes: Partial<SavedDraft>): Promise<void>;
  discard(): Promise<void>;
}

export type DraftingContext = PlanningContext & { draftStore: DraftStore };

/**
 * Adds to the context what the command with this `key` saved before. If the brief or the backlog differs from last
 * time, only the user's answers are kept, and the agent's draft is dropped.
 */
export async function openDraft(context: PlanningContext, key: string[], brief?: string): Promise<DraftingContext> {
  requireConsent(context);
  const { project, place, output, fresh } = context;
  const file = join(project.stateDir, "planning", `${key[0]}-${fingerprint(...key)}.json`);
  const saved = fresh ? undefined : await read(file);
  const blank = SavedDraft.parse({ version: 1, place, brief: brief ?? saved?.brief, answers: saved?.answers });
  if (saved?.agreed && saved.place !== place) {
    throw new UserError(
      `This command was cut off while it wrote to ${saved.place}.`,
      "Run it as you did then to finish that, or pass --fresh to start over.",
    );
  }
  const isValid = saved && (saved.agreed || (saved.place === place && saved.brief === blank.brief));
  if (saved?.agreed) output.notice("Finishing what you agreed to last time, which was cut off.");
  else if (isValid || blank.answers.length > 0) output.notice("Carrying on from last time. --fresh starts over.");
  const draftStore: DraftStore = {
    saved: isValid ? saved : blank,
    async write(changes) {
      this.saved = { ...this.saved, ...changes };
      await mkdir(dirname(file), { recursive: true, mode: 0o700 });
      await writeFileAtomic(file, JSON.stringify(this.saved), { mode: 0o600 });
    },
    discard: () => rm(file, { force: true }),
  };
  return { ...context, draftStore };
}

async function read(file: string): Promise<SavedDraft | undefined> {
  const text = await readFile(file, "utf8").catch(ifMissing);
  try {
    return text === undefined ? undefined : SavedDraft.parse(JSON.parse(text));
  } catch (cause) {
    throw new UserError(`The notes in ${file} cannot be read.`, "Pass --fresh to start over without them.", { cause });
  }
}
