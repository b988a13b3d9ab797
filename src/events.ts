import * as z from "zod";

/** The tokens and money that an agent used. A figure that its CLI does not report is missing, never zero. */
export const Usage = z.object({
  inputTokens: z.number().optional(),
  outputTokens: z.number().optional(),
  dollars: z.number().optional(),
  premiumRequests: z.number().optional(),
});
export type Usage = z.infer<typeof Usage>;

/** Something that an agent said or did on its way to an answer. */
export const AgentAction = z.object({ kind: z.enum(["text", "tool"]), text: z.string() });
export type AgentAction = z.infer<typeof AgentAction>;

/** A task as every view shows it. */
export const TaskView = z.object({
  key: z.string(),
  name: z.string(),
  title: z.string(),
  url: z.string().optional(),
  changeUrl: z.string().optional(),
  /** The branch that holds work which is not merged. */
  branch: z.string().optional(),
  /** Keys of other tasks. */
  dependencies: z.array(z.string()),
  /** A `waiting` task waits for CI, a bot or another runner. A `blocked` task waits for a dependency. */
  state: z.enum(["ready", "working", "waiting", "blocked", "needs-person", "done", "ignored"]),
  why: z.string(),
  /** What a person can do to move the task on. */
  next: z.string().optional(),
  /** An agent's question that waits for an answer, whole and in Markdown. `next` says how to answer it. */
  question: z.string().optional(),
  /** A sentence on each thing that people wrote and the agent does not get. */
  omissions: z.array(z.string()).optional(),
});
export type TaskView = z.infer<typeof TaskView>;

/** `old-tests` runs the target's tests on the change's source. `new-tests` runs the change's tests on the target's. */
export const TestCheckName = z.enum(["old-tests", "new-tests"]);
export type TestCheckName = z.infer<typeof TestCheckName>;

/**
 * A reason to read a change although it may merge. A doubt that the reviewer settled has the name of its check.
 * `noticed` is about other code, and casts no doubt on the change.
 */
export const Caveat = z.object({
  kind: z.enum([...TestCheckName.options, "flaky", "unverified", "noticed"]),
  text: z.string(),
});
export type Caveat = z.infer<typeof Caveat>;

/** The branch that changes merge into, as every view shows it. */
export const TargetView = z.object({
  name: z.string(),
  /** `pending`: checks on Ralph's merges still run. `red`: checks fail, and Ralph is dealing with that. */
  state: z.enum(["green", "pending", "red", "needs-person"]),
  why: z.string(),
  next: z.string().optional(),
  /** Checks that fail and stop nothing, since they were failing already. */
  failingAlready: z.array(z.string()),
});
export type TargetView = z.infer<typeof TargetView>;

export const RunOutcome = z.enum(["complete", "needs-person", "limit", "interrupted", "error"]);
export type RunOutcome = z.infer<typeof RunOutcome>;

export const LogLevel = z.enum(["debug", "info", "warn", "error"]);
export type LogLevel = z.infer<typeof LogLevel>;

const event = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> => z.object({ type: z.literal(type), ...shape });

/** A task's key. The target and a feature branch as a whole have keys of their own, and no `task-changed` event. */
const task = z.string();
/** The number of an agent call, counted from 1 in each run. */
const call = z.number();

export const Event = z.discriminatedUnion("type", [
  event("run-started", { project: z.string(), scope: z.string(), target: z.string(), lanes: z.number() }),
  /** Sent when a task is first seen, and whenever its view changes. */
  event("task-changed", { task: TaskView }),
  /** Lanes count from 1. A step outside the lanes has none. */
  event("step-started", { task, step: z.string(), why: z.string(), lane: z.number().optional() }),
  event("step-ended", { task, step: z.string() }),
  event("call-started", { task, call, mode: z.string(), prompt: z.string() }),
  event("agent-acted", { task, call, action: AgentAction }),
  event("agent-used", { task, call, agent: z.string(), usage: Usage }),
  /** `message` is the agent's answer, or why there is none. */
  event("call-ended", { task, call, answered: z.boolean(), message: z.string() }),
  event("agent-paused", { agent: z.string(), until: z.number(), why: z.string() }),
  /** `hosts` are entries for `sandbox_allow.hosts`. `by` says in words who tried to reach them. */
  event("hosts-refused", { hosts: z.array(z.string()), by: z.string(), task: task.optional() }),
  /** With `check`, the gate runs on a mix of the change's and the target's files, and decides no merge. */
  event("gate-started", { task, tree: z.string(), check: TestCheckName.optional() }),
  event("gate-ended", {
    task,
    tree: z.string(),
    check: TestCheckName.optional(),
    passed: z.boolean(),
    output: z.string(),
    /** A first failure, which does not count yet. */
    willRetry: z.boolean().optional(),
  }),
  event("committed", { task, commit: z.string(), subject: z.string() }),
  /** `diff` lists the files that differ from the target, and then their patch. Work that holds a secret has none. */
  event("work-saved", { task, commit: z.string(), branch: z.string(), diff: z.string().optional() }),
  /** Finished work goes back to the agent, for a reason that no `gate-ended` gives: a hook, a leak, a conflict. */
  event("work-refused", { task, why: z.string() }),
  /** What Ralph ran on the commit, and how each check on its tests came out. */
  event("evidence", { task, commit: z.string(), text: z.string() }),
  event("reviewed", { task, commit: z.string(), approved: z.boolean(), text: z.string() }),
  /** Sent once in each run that sees Copilot's review. Without `approved`, the review gave no verdict. */
  event("bot-reviewed", { task, commit: z.string(), approved: z.boolean().optional(), text: z.string() }),
  /** Something from outside Ralph that the agent is about to fix. */
  event("finding", { task, source: z.enum(["ci", "maintainer"]), text: z.string() }),
  /** All the caveats of a task's change, in place of any earlier list. Without a task, further ones of the target. */
  event("caveats", { task: task.optional(), caveats: z.array(Caveat) }),
  /** GitHub has accepted a request for Copilot's review, which it bills at a price that it does not report. */
  event("review-bought", { task, commit: z.string() }),
  /** With `isQuestion`, `details` is what an agent asks. */
  event("escalated", { task, why: z.string(), details: z.string(), isQuestion: z.boolean().optional() }),
  /** The forge has made a merge that Ralph asked for. `landed` or `reverted` follows, unless the run stops first. */
  event("merged", { task, commit: z.string(), target: z.string(), isRevert: z.boolean() }),
  event("landed", { task, commit: z.string(), target: z.string() }),
  /** `commit` undoes the task's merge. If the task was not the cause, `restored` follows once it has landed again. */
  event("reverted", { task, commit: z.string(), target: z.string(), why: z.string(), url: z.string().optional() }),
  event("restored", { task, commit: z.string(), target: z.string(), why: z.string(), url: z.string().optional() }),
  /** Sent whenever the target's view changes. A green target on which no check runs has none. */
  event("target-changed", { target: TargetView }),
  event("feature-proposed", { branch: z.string(), url: z.string() }),
  event("notice", { level: LogLevel, text: z.string(), task: task.optional() }),
  event("run-ended", { outcome: RunOutcome, why: z.string(), next: z.string().optional() }),
]);
export type Event = z.infer<typeof Event>;

/** An event as it is stored and printed: with the format's version and the time in milliseconds. */
export type JournalEntry = Event & { version: 1; at: number };

export type JournalEntryOf<Type extends Event["type"]> = Extract<JournalEntry, { type: Type }>;

export type Emit = (event: Event) => void;
