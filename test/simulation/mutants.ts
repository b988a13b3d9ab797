/** Guards of the engine, each with a way to break it and the kind of violation that the simulation must then report. */
export const MUTANTS = [
  {
    guard: "the gate on the tree that lands",
    file: "src/engine/land/land.ts",
    from: "tree === trial?.tree && !trial.outcome.passed",
    to: "false",
    violation: "Ungated",
  },
  {
    guard: "the gate on a tree that landed unforeseen",
    file: "src/engine/steps/finish.ts",
    from: "return gate(turn, landed);",
    to: "return { passed: true };",
    violation: "Ungated",
  },
  {
    guard: "a verdict holds for one commit",
    file: "src/engine/route/verdicts.ts",
    from: "!note.bot))) && note.commit === head",
    to: "!note.bot)))",
    violation: "Unreviewed",
  },
  {
    guard: "the wait for checks",
    file: "src/engine/route/change.ts",
    from: "if (pending.length > 0)",
    to: "if (false)",
    violation: "Unchecked",
  },
  {
    guard: "the last look before a merge",
    file: "src/engine/land/land.ts",
    from: 'reading?.step.kind === "land" && reading.step.change.head === head',
    to: 'reading?.task.change?.state === "open" && reading.task.change.head === head',
    violation: "Unwanted",
  },
  {
    guard: "the lease before a write",
    file: "src/engine/steps/context.ts",
    from: "await this.grip.lease.confirm();",
    to: "",
    violation: "Unclaimed",
  },
  {
    guard: "saving the work of an interrupted call",
    file: "src/engine/steps/edit-files.ts",
    from: "else if (changed) await turn.update({ work });",
    to: "",
    violation: "Lost",
  },
  {
    guard: "the bound on attempts",
    file: "src/engine/route/attempt-limits.ts",
    from: "(attempts[activity] ?? 0) < MAX_ATTEMPTS",
    to: "true",
    violation: "A run did not end",
  },
];
