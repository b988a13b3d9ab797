/** What Ralph has found out about a change by itself, and what a maintainer should know before trusting it. */
import * as z from "zod";
import { Caveat, TestCheckName } from "../events.ts";

export { Caveat, TestCheckName };

const TestCheck = z.object({
  name: TestCheckName,
  /** A `doubt` must be settled by the reviewer. A `weak` result is only pointed out. */
  result: z.enum(["sound", "weak", "doubt", "not-made", "not-needed"]),
  /** How the check came out, as sentences. */
  summary: z.string(),
  /** What the gate printed, if it failed. */
  output: z.string().optional(),
});
export type TestCheck = z.infer<typeof TestCheck>;

export const Evidence = z.object({
  commit: z.string(),
  /** The target's commit that the change branches from. It supplies the target's tests and source. */
  base: z.string(),
  /** The gate's command lines. */
  commands: z.array(z.string()),
  /** False for a commit that a person pushed, which gets its gate when it lands. */
  gated: z.boolean(),
  checks: z.array(TestCheck),
});
export type Evidence = z.infer<typeof Evidence>;

export const doubtsIn = ({ checks }: Evidence): TestCheck[] => checks.filter(({ result }) => result === "doubt");

const CAVEAT_LABELS: Record<Caveat["kind"], string> = {
  "old-tests": "Changed expectations",
  "new-tests": "Tests that pass without the change",
  flaky: "Flaky",
  unverified: "Not verified",
  noticed: "Noticed and left alone",
};

export const describeCaveat = ({ kind, text }: Caveat): string => `${CAVEAT_LABELS[kind]}: ${text}`;

export const isNoticed = ({ kind }: Caveat): boolean => kind === "noticed";

export const isSettledDoubt = ({ kind }: Caveat): boolean => kind === "old-tests" || kind === "new-tests";

/** Those of `caveats` that are not among the `known`, each once. */
export const newCaveats = (caveats: readonly Caveat[], known: readonly Caveat[] = []): Caveat[] =>
  caveats.filter(
    ({ kind, text }, index) =>
      ![...known, ...caveats.slice(0, index)].some((other) => other.kind === kind && other.text === text),
  );

/** The user's settings that the checks on tests depend on. */
export interface GateSettings {
  build?: string;
  test?: string;
  /** Further patterns for tests and the runner's settings. */
  testFiles: readonly string[];
}
