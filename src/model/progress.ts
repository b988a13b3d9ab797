import * as z from "zod";
import { DescriptionDraft } from "./description.ts";
import { Caveat, Evidence } from "./evidence.ts";
import { Reversal } from "./target.ts";

/** Modes in which the agent edits files. */
export const WritingMode = z.enum(["implement", "fix", "fix-bot", "merge"]);
export type WritingMode = z.infer<typeof WritingMode>;

/** What has a budget of attempts. */
const Activity = z.enum([...WritingMode.options, "plan", "review", "land"]);
export type Activity = z.infer<typeof Activity>;

const Cause = z.enum(["crash", "timeout", "no-verdict", "no-change", "refused", "gate", "checks", "review", "blocked"]);
/** The way in which something failed. */
export type Cause = z.infer<typeof Cause>;

/** Work that the forge does not have yet. */
export const Work = z.object({
  commit: z.string(),
  mode: WritingMode,
  /** The head of the task's branch that it was built on. */
  onto: z.string().optional(),
  /** Ralph has begun to push it, so people may have seen it on the branch. */
  pushing: z.boolean().optional(),
  /** For a fix: how many fix rounds the change had when this one began. */
  round: z.number().optional(),
  /** It has passed the hooks and the search for secrets, and is signed. If not, the next commit replaces it. */
  sealed: z.boolean(),
  /** The agent was done with it. */
  finished: z.boolean(),
  /** The agent's last message. */
  summary: z.string(),
  description: DescriptionDraft.optional(),
  /** Ids of the notes that it answers. */
  answers: z.array(z.string()),
  /** Paths in which a merge left conflict markers. */
  conflicts: z.array(z.string()),
});
export type Work = z.infer<typeof Work>;

/** What a later run must know to save a worktree's files, should this one die during the call. */
export const WorktreeTag = z.object({
  key: z.string(),
  name: z.string(),
  start: z.object({
    tree: z.string(),
    parents: z.array(z.string()),
    merges: z.array(z.object({ ours: z.string(), theirs: z.string() })).default([]),
  }),
  /** The saved work that the call went on from. */
  basis: z.string().optional(),
  work: Work.omit({ commit: true, sealed: true }),
});
export type WorktreeTag = z.infer<typeof WorktreeTag>;

const Attempt = z.object({
  at: z.number(),
  mode: Activity,
  /** What the agent said. */
  summary: z.string(),
  /** The agent that answered, and its model. */
  by: z.string().optional(),
  /** `agent` names the agent that crashed or timed out. */
  failure: z.object({ cause: Cause, text: z.string(), agent: z.string().optional() }).optional(),
  /** An escalation has told the backlog of it already. */
  reported: z.boolean().optional(),
});
export type Attempt = z.infer<typeof Attempt>;
export type Failure = NonNullable<Attempt["failure"]>;

/** `evidence` is Ralph's own account of the commit, for people. It is no part of the note's text. */
const shown = { evidence: z.string().optional(), caveats: z.array(Caveat).optional() };
const written = { id: z.string(), text: z.string(), commit: z.string(), bot: z.boolean(), ...shown };
export const OwnNote = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("verdict"),
    approved: z.boolean(),
    revision: z.string().optional(),
    sawEvidence: z.boolean().optional(),
    ...written,
  }),
  z.object({
    kind: z.literal("response"),
    answers: z.array(z.string()),
    changed: z.boolean(),
    /** Only the title or the description changed. */
    onlyText: z.boolean().optional(),
    ...written,
  }),
  z.object({ kind: z.literal("notice"), id: z.string(), text: z.string(), ...shown }),
]);
export type OwnNote = z.infer<typeof OwnNote>;

export const StoredBasis = z.object({
  /** The task's revision as the last implementing call read it. */
  revision: z.string(),
  /** Heads of the target that the work was built on. They show when a force-push has removed commits that it holds. */
  targets: z.array(z.string()),
  /** Set where the change only reverts or restores an earlier one. */
  reversal: Reversal.optional(),
});

/** `question`: an agent asks something. `hold`: a person ran `ralph hold`. Any other escalation reports a failure. */
export const Purpose = z.enum(["question", "hold"]);

export const Escalation = z.object({
  id: z.string(),
  why: z.string(),
  details: z.string(),
  purpose: Purpose.optional(),
});
export type Escalation = z.infer<typeof Escalation>;

const ReplacedRuns = z.object({ head: z.string(), replaced: z.array(z.string()), at: z.number() });

/**
 * What Ralph knows of a task that the forge does not. It is saved before each effect that depends on it, so that a
 * crash neither loses an agent's answer nor resets a budget.
 */
export const Progress = z.object({
  version: z.literal(1),
  work: Work.optional(),
  basis: StoredBasis.optional(),
  /** An attempt is counted before its call, so that a crash uses one up. */
  attempts: z.partialRecord(Activity, z.number()),
  /** Implementing calls that made progress without finishing. */
  rounds: z.number(),
  /** The latest calls, oldest first. */
  history: z.array(Attempt),
  /** The planning call's answer, for the next round. */
  plan: z.string().optional(),
  /** The evidence on the latest commit that was examined. */
  evidence: Evidence.optional(),
  /** Caveats that are not on the change yet. */
  caveats: z.array(Caveat).optional(),
  /** A note that is decided, and perhaps not yet posted. */
  unsent: OwnNote.optional(),
  escalation: Escalation.optional(),
  /** The gate failed on the tree that this head would land. */
  failedGate: z
    .object({ head: z.string(), output: z.string(), target: z.string().optional(), at: z.number().optional() })
    .optional(),
  /** How often the gate has rewritten the change's merge with the target. */
  rewrites: z.number().optional(),
  /** The failed runs on this head that Ralph asked CI to replace; none, if CI would not. */
  rerun: ReplacedRuns.optional(),
  /** The runs on this head that an edit of the title or the description is expected to replace. */
  edited: ReplacedRuns.optional(),
  /** The latest request for the bot's review, and how many the change has had. */
  botAsked: z.object({ head: z.string(), at: z.number(), times: z.number().optional() }).optional(),
  /** Fix rounds up to this note were lost to a fault that was not the task's, and do not count. */
  forgiven: z.string().optional(),
  /** The tree that Ralph gated and asked the forge to merge. */
  landing: z.string().optional(),
});
export type Progress = z.infer<typeof Progress>;

export const noProgress: Progress = { version: 1, attempts: {}, rounds: 0, history: [] };

const HISTORY_LENGTH = 12;

export const withAttempt = (history: readonly Attempt[], attempt: Attempt): Attempt[] =>
  [...history, attempt].slice(-HISTORY_LENGTH);

export const unreported = (history: readonly Attempt[]): Attempt[] => history.filter(({ reported }) => !reported);

/** The agents whose calls wrote the work. */
export const authorsIn = (history: readonly Attempt[]): string[] => [...new Set(history.flatMap(({ by }) => by ?? []))];
