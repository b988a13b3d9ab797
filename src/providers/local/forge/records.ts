import { join } from "node:path";
import * as z from "zod";
import { Escalation, OwnNote, StoredBasis } from "../../../model/progress.ts";
import { JsonStore } from "./json-store.ts";

const StoredNote = z.discriminatedUnion("kind", [
  ...OwnNote.options,
  z.object({ kind: z.literal("escalation"), id: z.string(), text: z.string() }),
]);

const StoredChange = z.object({
  number: z.number(),
  state: z.enum(["open", "merged", "dropped"]),
  base: z.string(),
  head: z.string(),
  /** The agent's account of the work. */
  summary: z.string(),
  /** The message of the commit that lands, without Ralph's trailers. */
  message: z.string(),
  basis: StoredBasis.optional(),
  notes: z.array(StoredNote),
  /**
   * The commit that lands. It is stored before the target moves, so that after a crash Ralph can look for it on the
   * target. `closes` is true if the same move of the target also marks the task as done.
   */
  landing: z.object({ commit: z.string(), closes: z.boolean() }).optional(),
});
export type StoredChange = z.infer<typeof StoredChange>;

/** Stands in for a task's pull request. Only the runner that has claimed the task writes it. */
const TaskRecord = z.object({
  version: z.literal(1),
  /** The branch as it was last pushed. The branch itself may be ahead, with work that is only saved. */
  published: z.string().optional(),
  change: StoredChange.optional(),
  /** The merged changes before `change`, oldest first. */
  earlier: z.array(StoredChange.pick({ number: true, head: true, basis: true, landing: true })).optional(),
  /** The latest escalation. It holds the task for as long as `holds` equals the fingerprint of the task's text. */
  escalation: Escalation.extend({ holds: z.string().optional() }).optional(),
  /** How many times a prompt was finished. A prompt has no task file to record that in. */
  closings: z.number().optional(),
});
export type TaskRecord = z.infer<typeof TaskRecord>;

/** One file for each task, in the git directory that all worktrees share. */
export class TaskRecords extends JsonStore<TaskRecord> {
  constructor(gitDir: string) {
    super(join(gitDir, "ralph", "changes"), {
      schema: TaskRecord,
      empty: { version: 1 },
      noun: "record",
      remedy: (key) => `delete it: the work stays on the branch ralph/${key}`,
    });
  }

  /** Updates the task's open change, if it has one. */
  amend(key: string, amendment: (change: StoredChange) => Partial<StoredChange>): Promise<void> {
    return this.update(key, ({ change }) =>
      change?.state === "open" ? { change: { ...change, ...amendment(change) } } : {},
    );
  }

  addNote(key: string, note: z.infer<typeof StoredNote>): Promise<void> {
    return this.update(key, ({ change }) => {
      // A revert takes notes even after its merge, since the escalation that follows it is one.
      const takesNotes = change?.state === "open" || change?.basis?.reversal?.kind === "revert";
      if (!takesNotes || change.notes.some(({ id }) => id === note.id)) return {};
      return { change: { ...change, notes: [...change.notes, note] } };
    });
  }

  /** Lifts the escalation's hold, and keeps its reason for the next agent to read. */
  lift(key: string): Promise<void> {
    return this.update(key, ({ escalation }) => ({ escalation: escalation && { ...escalation, holds: undefined } }));
  }
}
