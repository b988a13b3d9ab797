import type { Evidence, TestCheck } from "../../src/model/evidence.ts";
import type { Policy } from "../../src/model/policy.ts";
import { noProgress, type Progress, type Work } from "../../src/model/progress.ts";
import type { Situation } from "../../src/engine/route/situation.ts";
import { NO_CHECKS } from "../../src/engine/route/target/diagnosis.ts";
import type { TargetHealth } from "../../src/engine/route/target/health.ts";
import type { Change, Check, Note, Task } from "../../src/model/task.ts";

export const MINUTE = 60_000;

export const policy: Policy = {
  review: "auto",
  merge: true,
  revert: true,
  protect: [],
  needsChecks: false,
  gate: { test: "npm test", testFiles: [] },
  maxFixRounds: 3,
  checksTimeout: 60 * MINUTE,
  poll: 15_000,
  lanes: 1,
};

export const verdict = (approved: boolean, more = {}): Note => ({
  kind: "verdict",
  id: approved ? "yes" : "no",
  text: "",
  approved,
  revision: "first",
  sawEvidence: !("bot" in more),
  commit: "head",
  bot: false,
  ...more,
});
export const response = (answers: string[], more = {}): Note => ({
  kind: "response",
  id: `to-${answers.join()}`,
  text: "",
  commit: "head",
  answers,
  changed: true,
  bot: false,
  ...more,
});
export const request: Note = { kind: "request", id: "ask", author: "maintainer", text: "Rename it." };
export const check = (state: Check["state"], name = "ci"): Check => ({ id: `${name}-1`, name, state });

/** Evidence on the head, in which the old tests have this result. */
export const evidence = (result: TestCheck["result"] = "sound", commit = "head"): Evidence => ({
  commit,
  base: "target",
  commands: ["npm test"],
  gated: true,
  checks: [{ name: "old-tests", result, summary: "" }],
});

export const work: Work = {
  commit: "work",
  mode: "implement",
  sealed: false,
  finished: true,
  summary: "",
  answers: [],
  conflicts: [],
};

export const change: Change = {
  number: 7,
  url: "https://example.com/pull/7",
  state: "open",
  head: "head",
  base: "main",
  draft: false,
  flagged: false,
  basis: { revision: "first", targets: ["target"] },
  notes: [verdict(true)],
  checks: [check("passed")],
  uncertainChecks: [],
  mergeability: "clear",
};

export const task: Task = {
  key: "issue-1",
  id: "1",
  name: "#1",
  title: "Add a search box",
  closed: false,
  revision: "first",
  dependencies: [],
  target: { name: "main", head: "target" },
  branch: { name: "ralph/issue-1", head: "head", spent: false },
  change,
};

export const health: TargetHealth = { ...NO_CHECKS, reverting: [], gate: { state: "passed" } };

export type Facts = Partial<Omit<Situation, "task" | "progress">> & {
  task?: Partial<Task>;
  /** Null for a task that has none. */
  change?: Partial<Change> | null;
  progress?: Partial<Progress>;
  policy?: Partial<Policy>;
};

/** A change that is ready to land, but for `facts`. */
export const situation = (facts: Facts): Situation => ({
  health,
  landedUngated: false,
  conflicts: false,
  behind: false,
  protectedPaths: [],
  editsInstructions: false,
  workDiscarded: false,
  workPredatesMerge: false,
  removedFromTarget: {},
  targetTooBusy: false,
  waitedMs: MINUTE,
  unclearMs: 0,
  botAvailable: false,
  now: 100 * MINUTE,
  ...facts,
  task: { ...task, change: facts.change === null ? undefined : { ...change, ...facts.change }, ...facts.task },
  progress: { ...noProgress, evidence: evidence(), ...facts.progress },
});
