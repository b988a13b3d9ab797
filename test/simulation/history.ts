/** Everything that differs from one simulated night to the next. */
import fc from "fast-check";

const often = <const T extends string>(usual: T, times: number) => Array.from({ length: times }, () => usual);

export const FAULTS = [
  "kill-before",
  "kill-after",
  "lost-reply",
  "interrupt",
  "lose-lease",
  "error",
  "clock-set-back",
] as const;
export type Fault = (typeof FAULTS)[number];

const DEEDS = [
  "push-to-target",
  "push-conflict-to-target",
  "push-half-to-target",
  "push-listed-to-target",
  "push-stamp-to-target",
  "break-target",
  "harm-target",
  "cut-service-of-target",
  "push-to-branch",
  "push-broken-to-branch",
  "force-push-branch",
  "force-push-target",
  "push-to-base",
  "push-conflict-to-base",
  "reword",
  "comment",
  "hold-change",
  "request-changes",
  "close-change",
  "merge-change",
  "close-task",
  "reopen-task",
  "block",
  "unblock",
] as const;
export type Deed = (typeof DEEDS)[number];

const author = fc.constantFrom(
  ...often("honest", 4),
  ...(["lies", "untidy", "idle", "crashes", "blocked", "continues", "shared", "left", "right"] as const),
  ...(["unformatted", "one", "other", "loosens", "loosens", "tests-nothing"] as const),
  ...often("harms", 4),
);
const reviewer = fc.constantFrom(
  ...often("approves", 4),
  "rejects",
  "rejects",
  "rambles",
  "overlooks-doubts",
  "overlooks-doubts",
  "crashes",
  "scribbles",
  "blocks",
);

const mishap = fc.record({
  /** Effects since the mishap before. */
  after: fc.integer({ min: 0, max: 45 }),
  what: fc.oneof(fc.constantFrom(...FAULTS), { arbitrary: fc.constantFrom(...DEEDS), weight: 2 }),
  task: fc.nat(3),
});

export const histories = fc.record({
  /** For each task, the earlier one that it depends on. */
  tasks: fc.array(fc.option(fc.nat(2), { nil: undefined, freq: 2 }), { minLength: 1, maxLength: 4 }),
  lanes: fc.integer({ min: 1, max: 3 }),
  /** The machine of each runner. */
  runners: fc.constantFrom([0], [0], [0, 0], [0, 1]),
  /** A prompt is one task, the first. */
  scope: fc.constantFrom(...often("issues", 4), "feature", "feature", "prompt", "planned-prompt"),
  /** The runners stay up, and are stopped after an hour. */
  watch: fc.constantFrom(false, false, false, true),
  rules: fc.record({
    /** `late` must run and starts after minutes. Of `unannounced` and `absent`, the forge cannot tell whether they must. */
    ci: fc.constantFrom(...often("none", 3), "prompt", "prompt", "late", "unannounced", "absent"),
    /** Under `latest-only`, a push cancels the runs that are under way. */
    targetCi: fc.constantFrom("none", "none", "each-push", "each-push", "latest-only"),
    revert: fc.constantFrom(true, true, true, true, false),
    upToDate: fc.boolean(),
    linear: fc.constantFrom(false, false, true),
    /** The forge calls a change blocked for minutes after its checks have passed. */
    staleBlock: fc.constantFrom(false, false, false, true),
    closesOnMerge: fc.boolean(),
    bot: fc.boolean(),
  }),
  /** How the agent behaves in each call. Once these run out, it does good work. */
  authors: fc.array(author, { maxLength: 12, size: "max" }),
  reviewers: fc.array(reviewer, { maxLength: 8, size: "max" }),
  /** How many of the calls that start with a merge in progress abort it. */
  aborts: fc.nat(2),
  /** Which of the sound trees, counted as they are first gated, fail the gate once. */
  flakes: fc.array(fc.integer({ min: 1, max: 8 }), { maxLength: 2 }),
  /** Which pushes to the target, counted from 1, fail its CI once by chance. */
  targetFlakes: fc.array(fc.integer({ min: 1, max: 8 }), { maxLength: 2 }),
  mishaps: fc.array(mishap, { maxLength: 10, size: "max" }),
  /** Decides how long each effect takes, and so how they interleave. */
  jitter: fc.nat(),
  /** What a maintainer does to the task during each call, which then goes on for long. */
  withdrawals: fc.oneof(
    { arbitrary: fc.constant([]), weight: 7 },
    fc.array(fc.constantFrom("nothing", "block", "close-task"), { maxLength: 4 }),
  ),
});

/** In milliseconds. */
const DURATIONS = { call: 20_000, gate: 5000, ci: 25_000, poll: 180_000 };

export type History = (typeof histories extends fc.Arbitrary<infer T> ? T : never) & {
  durations?: typeof DURATIONS;
  /** The tasks that rewrite one and the same file in each of their calls. */
  inOneFile?: string[];
};

export const durationsOf = ({ durations = DURATIONS }: History) => durations;
