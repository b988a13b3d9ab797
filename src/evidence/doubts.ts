/** Decides what a run on mixed files means, and whether an approval settles the doubts that it raises. */
import { type Caveat, doubtsIn, type Evidence, type TestCheck, type TestCheckName } from "../model/evidence.ts";
import type { GateRun } from "../model/ports/workspace.ts";
import { bound, oneLine } from "../text/bound.ts";
import type { CheckPlan, Plan } from "./plan.ts";

/** In characters. Evidence is saved with a task's progress, and shown to each reviewer. */
const OUTPUT_LIMIT = 8000;
const LISTED_FILES = 5;

/** How the compilers and runners of the inferred toolchains say that a name or a module does not exist. */
const MISSING_NAME = new RegExp(
  [
    /ReferenceError|is not a (function|constructor)|Cannot find (module|name|package)|does not provide an export/,
    /has no exported member|does not exist on type|Failed to (resolve import|load url)|No matching export/,
    /ImportError|ModuleNotFoundError|NameError|(module|type object) '[\w.]+' has no attribute|unexpected keyword argument/,
    /: undefined: \w|undefined \(type |unknown field \w+ in struct/,
    /unresolved import|error\[E0(412|422|425|433|599|609)\]|cannot find symbol|Unresolved reference/,
    /undefined reference to|implicit declaration of|No rule to make target/,
  ]
    .map(({ source }) => source)
    .join("|"),
);
const FAILED_ASSERTION =
  /AssertionError|AssertionFailed|^E +assert |DID NOT RAISE|--- FAIL|panicked at|^\s*(Expected|Received):/;

/** A test that expects an error reports a missing name as a failed assertion, on the same line. */
export const failsOnlyForMissingName = (output: string): boolean =>
  MISSING_NAME.test(output) &&
  output.split("\n").every((line) => !FAILED_ASSERTION.test(line) || MISSING_NAME.test(line));

function list(paths: string[]): string {
  const named = paths.slice(0, LISTED_FILES).map((path) => oneLine(path, 200));
  return named.join(", ") + (paths.length > LISTED_FILES ? ` and ${paths.length - LISTED_FILES} more` : "");
}

type Finding = Omit<TestCheck, "name">;

const notMade = (why: string): Finding => ({ result: "not-made", summary: `The check could not be made: ${why}.` });
const sharesFile = (shared: string[]): Finding => notMade(`tests and source share a file (${list(shared)})`);

function judgeOldTests({ causes, shared }: CheckPlan, run: GateRun | undefined): Finding {
  const restored = `with ${list(causes)} as the target has ${causes.length === 1 ? "it" : "them"}`;
  if (run && !run.passed) {
    const summary = `The target's tests fail on the change's source, ${restored}.`;
    return { result: "doubt", summary, output: bound(run.output, OUTPUT_LIMIT) };
  }
  if (shared.length > 0) return sharesFile(shared);
  if (run) return { result: "sound", summary: `The target's tests pass on the change's source, ${restored}.` };
  return {
    result: "not-needed",
    summary: "The change leaves the target's tests and the runner's settings as they are.",
  };
}

function judgeNewTests({ newTests: { causes, shared }, untested }: Plan, run: GateRun | undefined): Finding {
  if (shared.length > 0) return sharesFile(shared);
  if (untested) return { result: "weak", summary: "The change edits source, and adds or edits no test." };
  if (!run) return { result: "not-needed", summary: "The change edits no source." };
  const tests = `The change's tests (${list(causes)})`;
  if (run.passed) return { result: "doubt", summary: `${tests} also pass on the target's source.` };
  const output = bound(run.output, OUTPUT_LIMIT);
  if (run.setupFailed) return { ...notMade("setup fails with the change's tests on the target's source"), output };
  if (!failsOnlyForMissingName(run.output)) {
    return { result: "sound", summary: `${tests} fail on the target's source, as they should.`, output };
  }
  const summary = `${tests} fail on the target's source, but only for a missing name. That does not show that they check any behaviour.`;
  return { result: "weak", summary, output };
}

/** `runs` lacks each check that the plan did not call for. */
export const judgeChecks = (plan: Plan, runs: Partial<Record<TestCheckName, GateRun>>): TestCheck[] => [
  { name: "old-tests", ...judgeOldTests(plan.oldTests, runs["old-tests"]) },
  { name: "new-tests", ...judgeNewTests(plan, runs["new-tests"]) },
];

/** Splits the doubts by whether the reviewer gave a reason for them. A reason for anything else counts for nothing. */
export function settleDoubts(
  evidence: Evidence,
  reasons: ReadonlyMap<string, string>,
): { settled: Caveat[]; open: TestCheck[] } {
  const doubts = doubtsIn(evidence);
  return {
    settled: doubts.flatMap(({ name }) => {
      const text = reasons.get(name);
      return text ? { kind: name, text } : [];
    }),
    open: doubts.filter(({ name }) => !reasons.get(name)),
  };
}
